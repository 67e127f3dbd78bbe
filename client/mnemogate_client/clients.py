"""The only code that does I/O, once for threads and once for asyncio."""

import asyncio
import atexit
import contextvars
import inspect
import math
import os
import threading
import time
import weakref
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, Self, TypeVar, Unpack

import httpx

from mnemogate_client import _deadlines
from mnemogate_client._fallback import Fallback
from mnemogate_client._outbox import Dropped, Outbox
from mnemogate_client._rules import KeptRules
from mnemogate_client._steps import Awaiting, Blocking, Request, Steps
from mnemogate_client.api import Api, RunApi
from mnemogate_client.arguments import SearchLimits
from mnemogate_client.errors import MnemogateError

T = TypeVar("T")

DEFAULT_URL = "http://127.0.0.1:8000"
#: A fallback is of no use after a long wait.
FALLBACK_TIMEOUT = 5
RULES_MAX_AGE = 24 * 3600
#: A key's default rate limit lets this many through at once, with room for its other calls.
BUFFER = 2_000
_READ_SECONDS = 30

_with_fallback: "weakref.WeakSet[_Configured]" = weakref.WeakSet()


class _Configured(Api):
    def __init__(
        self, url: str | None, key: str | None, retries: int, timeout: float | None
    ) -> None:
        url = (url or os.environ.get("MNEMOGATE_URL") or DEFAULT_URL).strip()
        key = (key or os.environ.get("MNEMOGATE_KEY", "")).strip()
        if not (key and key.isascii() and key.isprintable()):
            raise MnemogateError("Set MNEMOGATE_KEY to the agent's key, or pass it as `key`.")
        if not _is_address(url):
            raise MnemogateError(f"MNEMOGATE_URL must be an address such as {DEFAULT_URL}.")
        self.url = url.rstrip("/").removesuffix("/api/v1")
        self.retries, self._key = retries, key
        self.timeout = None if timeout is None else _seconds(timeout, "timeout")

    def _fall_back(
        self,
        fallback: bool,
        rules_file: str | os.PathLike[str] | None,
        rules_max_age: float,
        buffer: int,
        on_dropped: Callable[[Dropped], object] | None,
    ) -> None:
        if not fallback:
            if rules_file or on_dropped or (rules_max_age, buffer) != (RULES_MAX_AGE, BUFFER):
                raise MnemogateError(
                    "rules_file, rules_max_age, buffer and on_dropped need fallback."
                )
            return
        self.require_agent()
        if not (isinstance(buffer, int) and buffer >= 0):
            raise MnemogateError("buffer is a number of writes, 0 or more.")
        if on_dropped and (inspect.iscoroutinefunction(on_dropped) or not callable(on_dropped)):
            raise MnemogateError("on_dropped must be a plain function. It is never awaited.")
        self.timeout = self.timeout or FALLBACK_TIMEOUT
        rules = KeptRules(self._key, _seconds(rules_max_age, "rules_max_age"), rules_file)
        outbox = Outbox(buffer, on_dropped)
        self._fallback = Fallback(self.timeout, rules, outbox, self._wake)
        _with_fallback.add(self)
        # For one that is dropped unclosed, once its event loop has ended.
        weakref.finalize(self, outbox.close).atexit = False

    @property
    def _per_read(self) -> float | None:
        """With a timeout, every request has a deadline, and that is its only limit."""
        return None if self.timeout else _READ_SECONDS

    def _wake(self) -> None:
        """Have ``Fallback.recover`` run in the background, if it has anything to do."""
        raise NotImplementedError

    def _after_fork(self) -> None:
        """The child has none of the parent's threads, and must not share its connections."""
        raise NotImplementedError

    def _at_exit(self) -> None:
        raise NotImplementedError

    def require_agent(self) -> None:
        """For adapters that face a model. A person's token reads what no agent is served."""
        if self._key.startswith("mgt_"):
            raise MnemogateError("This needs an agent's key, and was given a person's token.")

    def _arguments(self, request: Request) -> dict[str, Any]:
        return {
            "method": request.method,
            "url": f"{self.url}/api/v1/{request.path}",
            "params": request.query or None,
            "content": request.content,
            "headers": request.headers | {"Authorization": f"Bearer {self._key}"},
            "follow_redirects": False,
        }


class Client(_Configured, Blocking):
    """Several threads may share one. Pass ``http`` for your own proxy or certificates.

    ``timeout`` bounds each call, with its retries and pages. With ``fallback``, in an outage a run
    gets the last approved rules, if they are no older than ``rules_max_age`` seconds, and up to
    ``buffer`` writes wait for the server. ``on_dropped`` is told of each that will never be sent.
    """

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        retries: int = 4,
        http: httpx.Client | None = None,
        timeout: float | None = None,
        fallback: bool = False,
        rules_file: str | os.PathLike[str] | None = None,
        rules_max_age: float = RULES_MAX_AGE,
        buffer: int = BUFFER,
        on_dropped: Callable[[Dropped], object] | None = None,
    ) -> None:
        super().__init__(url, key, retries, timeout)
        self._fall_back(fallback, rules_file, rules_max_age, buffer, on_dropped)
        self._owns_http = http is None
        self._http = http or httpx.Client(timeout=self._per_read)
        self._no_worker()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """What is queued gets one more chance, within ``timeout``, and is then reported."""
        try:
            self._stop()
        finally:
            self._http.close()

    @contextmanager
    def run(
        self,
        query: str = "",
        *,
        subject: str | None = None,
        budget: int | None = None,
        metadata: Mapping[str, Any] | None = None,
        **only: Unpack[SearchLimits],
    ) -> Iterator["Run"]:
        served = self.start_run(query, subject=subject, budget=budget, metadata=metadata, **only)
        run = Run(self, served, subject)
        try:
            yield run
        finally:
            # The server ends an idle run by itself, so this must not hide the block's result.
            with suppress(MnemogateError):
                self.end_run(run.id)

    def _perform(self, steps: Steps[T], in_background: bool = False) -> T:
        answer: httpx.Response | httpx.RequestError | None = None
        try:
            while True:
                step, answer = steps.send(answer), None
                if isinstance(step, Request):
                    answer = self._exchange(step, self._closed if in_background else Future())
                elif in_background:
                    self._woken.wait(step)
                    self._woken.clear()
                else:
                    time.sleep(step)
        except StopIteration as finished:
            result: T = finished.value
            return result

    def _exchange(self, request: Request, stop: Future[Any]) -> httpx.Response | httpx.RequestError:
        try:
            if request.deadline == math.inf:
                return self._http.request(**self._arguments(request))
            return _deadlines.exchange(self._http, self._arguments(request), request.deadline, stop)
        except httpx.RequestError as error:
            return error

    def _no_worker(self) -> None:
        self._worker: threading.Thread | None = None
        self._worker_lock, self._woken = threading.RLock(), threading.Event()
        self._closed: Future[None] = Future()

    def _wake(self) -> None:
        with self._worker_lock:
            self._woken.set()
            is_running = self._worker and self._worker.is_alive()
            if self._fallback and self._fallback.has_work and not is_running:
                self._worker = threading.Thread(target=self._work, name="mnemogate", daemon=True)
                # None can start as Python exits. What waits is then reported.
                with suppress(RuntimeError):
                    self._worker.start()

    def _work(self) -> None:
        assert self._fallback
        while True:
            self._perform(self._fallback.recover(), in_background=True)
            with self._worker_lock:
                if not self._fallback.has_work:
                    self._worker = None
                    return

    def _stop(self) -> None:
        if self._fallback is None:
            return
        try:
            self._perform(self._fallback.last_flush())
        finally:
            self._fallback.outbox.close()
            with self._worker_lock:
                worker = self._worker
                self._woken.set()
                if not self._closed.done():
                    self._closed.set_result(None)
            if worker and worker.is_alive() and worker is not threading.current_thread():
                worker.join(self.timeout)

    def _after_fork(self) -> None:
        self._no_worker()
        if self._owns_http:
            self._http = httpx.Client(timeout=self._per_read)

    def _at_exit(self) -> None:
        self._stop()


class AsyncClient(_Configured, Awaiting):
    """Has the methods of ``Client``, to be awaited."""

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        retries: int = 4,
        http: httpx.AsyncClient | None = None,
        timeout: float | None = None,
        fallback: bool = False,
        rules_file: str | os.PathLike[str] | None = None,
        rules_max_age: float = RULES_MAX_AGE,
        buffer: int = BUFFER,
        on_dropped: Callable[[Dropped], object] | None = None,
    ) -> None:
        super().__init__(url, key, retries, timeout)
        self._fall_back(fallback, rules_file, rules_max_age, buffer, on_dropped)
        self._owns_http = http is None
        self._http = http or httpx.AsyncClient(timeout=self._per_read)
        self._worker: asyncio.Task[None] | None = None
        self._woken = asyncio.Event()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """What is queued gets one more chance, within ``timeout``, and is then reported."""
        try:
            if self._fallback:
                await self._perform(self._fallback.last_flush())
        finally:
            self._at_exit()
            if self._worker and not self._worker.done():
                self._worker.cancel()
                await asyncio.wait([self._worker])
            await self._http.aclose()

    @asynccontextmanager
    async def run(
        self,
        query: str = "",
        *,
        subject: str | None = None,
        budget: int | None = None,
        metadata: Mapping[str, Any] | None = None,
        **only: Unpack[SearchLimits],
    ) -> AsyncIterator["AsyncRun"]:
        served = await self.start_run(
            query, subject=subject, budget=budget, metadata=metadata, **only
        )
        run = AsyncRun(self, served, subject)
        try:
            yield run
        finally:
            with suppress(MnemogateError):
                await self.end_run(run.id)

    async def _perform(self, steps: Steps[T], in_background: bool = False) -> T:
        answer: httpx.Response | httpx.RequestError | None = None
        try:
            while True:
                step, answer = steps.send(answer), None
                if isinstance(step, Request):
                    answer = await self._exchange(step)
                elif in_background:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._woken.wait(), step)
                    self._woken.clear()
                else:
                    await asyncio.sleep(step)
        except StopIteration as finished:
            result: T = finished.value
            return result

    async def _exchange(self, request: Request) -> httpx.Response | httpx.RequestError:
        left = None if request.deadline == math.inf else request.deadline - time.monotonic()
        try:
            async with asyncio.timeout(left):
                return await self._http.request(**self._arguments(request))
        except TimeoutError:
            return _deadlines.too_late()
        except httpx.RequestError as error:
            return error

    def _wake(self) -> None:
        if self._worker and not self._worker.done():
            self._woken.set()
        elif self._fallback and self._fallback.has_work:
            # An event belongs to one loop, and the last task may have ended with its own.
            self._woken = asyncio.Event()
            work = self._perform(self._fallback.recover(), in_background=True)
            self._worker = asyncio.create_task(
                work, name="mnemogate", context=contextvars.Context()
            )

    def _after_fork(self) -> None:
        self._worker = None
        if self._owns_http:
            self._http = httpx.AsyncClient(timeout=self._per_read)

    def _at_exit(self) -> None:
        if self._fallback:
            self._fallback.outbox.close()


class Run(RunApi, Blocking):
    _client: Client

    def _perform(self, steps: Steps[T]) -> T:
        return self._client._perform(steps)


class AsyncRun(RunApi, Awaiting):
    _client: AsyncClient

    async def _perform(self, steps: Steps[T]) -> T:
        return await self._client._perform(steps)


@atexit.register
def _at_exit() -> None:
    for client in list(_with_fallback):
        client._at_exit()


def _after_fork() -> None:
    for client in list(_with_fallback):
        if client._fallback and not client._fallback.outbox.is_closed:
            client._fallback.after_fork()
            client._after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def _seconds(value: float, name: str) -> float:
    if isinstance(value, bool) or not (isinstance(value, int | float) and 0 < value < 1e9):
        raise MnemogateError(f"{name} is a number of seconds above 0.")
    return value


def _is_address(url: str) -> bool:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        return False
    return parsed.scheme in ("http", "https") and bool(parsed.host) and not parsed.query
