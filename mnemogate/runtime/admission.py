"""Sharing a web process between callers, so that no key can fill it.

The server gives each request a cheap thread, in which it only waits for its turn. The work is done
by a few others, which alone hold database connections. Emergencies have threads of their own, and
so has each outside service that a route waits for.
"""

import io
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from weakref import WeakValueDictionary
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import close_old_connections
from django.http import HttpResponse

from memory import limits
from memory.errors import TooFast
from memory.web.problems import problem_for
from memory.web.rate_limits import is_proposing
from mnemogate.runtime.thread_pools import CALLING_OUT, COMMON, EMERGENCY, pool_for

THREADS = 10
#: The rest are kept for people and health checks.
THREADS_FOR_AGENTS = 8
THREADS_FOR_A_KEY = 4
THREADS_FOR_EMERGENCIES = 4
THREADS_FOR_A_SERVICE = 3
PATIENCE_SECONDS = 60


class _KeyLimits:
    """One key's requests."""

    def __init__(self) -> None:
        self.open = threading.Semaphore(limits.OPEN_REQUESTS)
        self.working = threading.Semaphore(THREADS_FOR_A_KEY)
        # Proposals take the workspace's lock, for which a reviewer then waits behind only one.
        self.proposing = threading.Semaphore(1)


class Admission:
    """WSGI middleware."""

    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        sizes = {COMMON: THREADS, EMERGENCY: THREADS_FOR_EMERGENCIES}
        sizes |= dict.fromkeys(CALLING_OUT, THREADS_FOR_A_SERVICE)
        self._pools = {name: ThreadPoolExecutor(size, name) for name, size in sizes.items()}
        self._services = {name: threading.Semaphore(sizes[name]) for name in CALLING_OUT}
        self._agents = threading.Semaphore(THREADS_FOR_AGENTS)
        self._keys: WeakValueDictionary[str, _KeyLimits] = WeakValueDictionary()
        self._lock = threading.Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            with self._turn(environ) as pool:
                return self._pools[pool].submit(self._answer, environ, start_response).result()
        except TooFast as refusal:
            response = problem_for(refusal)
            start_response("429 Too Many Requests", list(response.items()))
            return [response.content]

    @contextmanager
    def _turn(self, environ: WSGIEnvironment) -> Iterator[str]:
        """Wait for it, and give the pool."""
        scheme, _, key = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
        key = key.strip() if scheme.lower() == "bearer" else ""
        is_agent = key.startswith("mgk_")
        pool = pool_for(environ["REQUEST_METHOD"], environ["PATH_INFO"])
        if is_agent or (pool == EMERGENCY and not _buffer_body(environ)):
            pool = COMMON
        with ExitStack() as held:
            if pool in self._services:
                held.enter_context(_place(self._services[pool], PATIENCE_SECONDS))
            elif key and pool == COMMON:
                with self._lock:
                    its = self._keys.setdefault(key, _KeyLimits())
                held.enter_context(_place(its.open, 0))
                if is_proposing(environ["REQUEST_METHOD"], environ["PATH_INFO"]):
                    held.enter_context(_place(its.proposing, PATIENCE_SECONDS))
                held.enter_context(_place(its.working, PATIENCE_SECONDS))
                if is_agent:
                    held.enter_context(_place(self._agents, PATIENCE_SECONDS))
            yield pool

    def _answer(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = self._application(environ, start_response)
        if not isinstance(response, HttpResponse):
            # A stream is read, and closed, by the server's thread.
            close_old_connections()
            return response
        response.close()
        return [response.content]


def _buffer_body(environ: WSGIEnvironment) -> bool:
    """Read it now, if it is small, so that a slow sender holds no thread of the emergencies."""
    length = environ.get("CONTENT_LENGTH") or "0"
    if "HTTP_TRANSFER_ENCODING" in environ or not length.isdecimal() or int(length) > limits.MIB:
        return False
    body = io.BytesIO()
    while (left := int(length) - body.tell()) and (chunk := environ["wsgi.input"].read(left)):
        body.write(chunk)
    body.seek(0)
    environ["wsgi.input"] = body
    return True


@contextmanager
def _place(places: threading.Semaphore, seconds: float) -> Iterator[None]:
    if not places.acquire(timeout=seconds):
        raise TooFast(
            f"Too many requests are waiting. A key may have {limits.OPEN_REQUESTS} open at once, "
            f"and each waits up to {PATIENCE_SECONDS} seconds for its turn.",
            1,
        )
    try:
        yield
    finally:
        places.release()
