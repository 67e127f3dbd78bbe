"""A guard over the whole suite: nothing calls out while the product has a transaction open.

A workspace's lock is a transaction too. The guard only takes notes, since the product would catch
an exception, and the test fails when it ends. It does not see into servers of their own.
"""

import socket
import ssl
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import wraps

import pytest
from django.core.mail import EmailMessage
from django.db.transaction import Atomic

from audit import snapshot
from audit.storage import Archive
from memory import embedder
from memory.text.embeddings.endpoint import EndpointEmbedder
from memory.web import outbound
from tests.support.installation import CHECKOUT

#: What reaches the network, by whatever library. PostgreSQL's has sockets of its own.
_NETWORK = [
    (socket, "getaddrinfo"),
    (socket, "gethostbyname"),
    *((socket.socket, name) for name in ("connect", "connect_ex", "send", "sendall", "sendto")),
    (ssl.SSLSocket, "send"),
]
#: What would, were the service set up. So every test looks for these, and not just those that do.
_SERVICES = [
    (embedder, "current"),
    (EndpointEmbedder, "embed"),
    (outbound, "post"),
    (EmailMessage, "send"),
    (Archive, "read"),
    (Archive, "write"),
]
_PRODUCT = tuple(str(CHECKOUT / each) for each in ("audit", "governance", "memory", "mnemogate"))
_TESTS = str(CHECKOUT / "tests")


class _Open(threading.local):
    def __init__(self):
        #: For each open transaction, whether it is the product's.
        self.own = []
        #: Whether a pool's thread was given its work from inside one.
        self.inherited = False


_open = _Open()
violations = []
#: While this is a list, it gains the name of every call.
_made = None


@contextmanager
def noting_calls():
    global _made
    _made = made = []
    try:
        yield made
    finally:
        _made = None


def _watched(owner, name):
    call, label = getattr(owner, name), f"{owner.__name__}.{name}"

    @wraps(call)
    def watched(*args, **kwargs):
        if not (args and getattr(args[0], "family", None) == getattr(socket, "AF_UNIX", "none")):
            if _made is not None:
                _made.append(label)
            if any(_open.own) or _open.inherited:
                _note(label)
        return call(*args, **kwargs)

    return watched


def _note(label):
    stack = traceback.extract_stack()
    ours = [each for each in stack if each.filename.startswith(_PRODUCT)]
    # The sample is made in one transaction, with the embedder switched off.
    if label == "memory.embedder.current" and any(each.name == "fill_sample" for each in ours):
        return
    # A test may hold a lock itself, while it talks to a server.
    if ours or _open.inherited or not label.startswith(("socket", "SSLSocket")):
        violations.append(f"{label}, from\n{''.join(traceback.format_list(ours))}")


def _follow_transactions(patch):
    enter, leave, read_snapshot = Atomic.__enter__, Atomic.__exit__, snapshot.read_snapshot

    def entering(block):
        enter(block)
        is_by_a_test = sys._getframe(1).f_code.co_filename.startswith(_TESTS)
        _open.own.append(not (block._from_testcase or is_by_a_test))

    def leaving(block, *failure):
        # First, since what waits for the commit runs as the block is left.
        del _open.own[-1:]
        return leave(block, *failure)

    @contextmanager
    def reading():
        """It begins its transaction by hand or, inside a test's, not at all."""
        with read_snapshot():
            _open.own.append(True)
            try:
                yield
            finally:
                _open.own.pop()

    patch.setattr(Atomic, "__enter__", entering)
    patch.setattr(Atomic, "__exit__", leaving)
    for module in list(sys.modules.values()):
        if getattr(module, "__dict__", {}).get("read_snapshot") is read_snapshot:
            patch.setattr(module, "read_snapshot", reading)


def _follow_pools(patch):
    submit = ThreadPoolExecutor.submit

    def submitting(pool, work, /, *args, **kwargs):
        # A test's own pool stands for other requests, which owe nothing to this thread.
        if not sys._getframe(1).f_code.co_filename.startswith(_PRODUCT):
            return submit(pool, work, *args, **kwargs)
        inherited = any(_open.own) or _open.inherited

        def inheriting():
            _open.inherited = inherited
            try:
                return work(*args, **kwargs)
            finally:
                _open.inherited = False

        return submit(pool, inheriting)

    patch.setattr(ThreadPoolExecutor, "submit", submitting)


@pytest.fixture(scope="session", autouse=True)
def _watch_outside_calls():
    with pytest.MonkeyPatch.context() as patch:
        _follow_transactions(patch)
        _follow_pools(patch)
        for owner, name in _NETWORK + _SERVICES:
            patch.setattr(owner, name, _watched(owner, name))
        yield


@pytest.fixture(autouse=True)
def _no_outside_call_in_a_transaction():
    yield
    found, violations[:] = list(dict.fromkeys(violations)), []
    if found:
        pytest.fail("Called inside a transaction:\n" + "\n".join(found[:3]), pytrace=False)
