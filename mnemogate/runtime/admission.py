"""Sharing a web process between callers, so that no key can fill it.

The server gives each request a cheap thread, in which it only waits for its turn. The work is done
by a few others, which alone hold database connections.
"""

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

THREADS = 10
#: The rest are kept for people and health checks.
THREADS_FOR_AGENTS = 8
THREADS_FOR_A_KEY = 4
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
        self._threads = ThreadPoolExecutor(THREADS, "web")
        self._agents = threading.Semaphore(THREADS_FOR_AGENTS)
        self._keys: WeakValueDictionary[str, _KeyLimits] = WeakValueDictionary()
        self._lock = threading.Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            with self._turn(environ):
                return self._threads.submit(self._answer, environ, start_response).result()
        except TooFast as refusal:
            response = problem_for(refusal)
            start_response("429 Too Many Requests", list(response.items()))
            return [response.content]

    @contextmanager
    def _turn(self, environ: WSGIEnvironment) -> Iterator[None]:
        scheme, _, key = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
        with ExitStack() as held:
            if scheme.lower() == "bearer" and (key := key.strip()):
                with self._lock:
                    its = self._keys.setdefault(key, _KeyLimits())
                held.enter_context(_place(its.open, 0))
                if is_proposing(environ["REQUEST_METHOD"], environ["PATH_INFO"]):
                    held.enter_context(_place(its.proposing, PATIENCE_SECONDS))
                held.enter_context(_place(its.working, PATIENCE_SECONDS))
                if key.startswith("mgk_"):
                    held.enter_context(_place(self._agents, PATIENCE_SECONDS))
            yield

    def _answer(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = self._application(environ, start_response)
        if not isinstance(response, HttpResponse):
            # A stream is read, and closed, by the server's thread.
            close_old_connections()
            return response
        response.close()
        return [response.content]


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
