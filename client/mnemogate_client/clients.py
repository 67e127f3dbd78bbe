"""The only code that does I/O, once for threads and once for asyncio."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, Self, TypeVar

import httpx

from mnemogate_client._steps import Awaiting, Blocking, Request, Steps
from mnemogate_client.api import Api, RunApi
from mnemogate_client.errors import MnemogateError

T = TypeVar("T")

DEFAULT_URL = "http://127.0.0.1:8000"


class _Configured(Api):
    def __init__(self, url: str | None, key: str | None, retries: int) -> None:
        url = (url or os.environ.get("MNEMOGATE_URL") or DEFAULT_URL).strip()
        key = (key or os.environ.get("MNEMOGATE_KEY", "")).strip()
        if not (key and key.isascii() and key.isprintable()):
            raise MnemogateError("Set MNEMOGATE_KEY to the agent's key, or pass it as `key`.")
        if not _is_address(url):
            raise MnemogateError(f"MNEMOGATE_URL must be an address such as {DEFAULT_URL}.")
        self.url = url.rstrip("/").removesuffix("/api/v1")
        self.retries, self._key = retries, key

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
    """Several threads may share one. Pass ``http`` for your own timeouts, proxy or certificates."""

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        retries: int = 4,
        http: httpx.Client | None = None,
    ) -> None:
        super().__init__(url, key, retries)
        self._http = http or httpx.Client(timeout=30)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    @contextmanager
    def run(
        self,
        query: str = "",
        *,
        subject: str | None = None,
        budget: int | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Iterator["Run"]:
        served = self.start_run(query, subject=subject, budget=budget, metadata=metadata)
        run = Run(self, served, subject)
        try:
            yield run
        finally:
            # The server ends an idle run by itself, so this must not hide the block's result.
            with suppress(MnemogateError):
                self.end_run(run.id)

    def _perform(self, steps: Steps[T]) -> T:
        answer: httpx.Response | httpx.RequestError | None = None
        try:
            while True:
                step, answer = steps.send(answer), None
                if not isinstance(step, Request):
                    time.sleep(step)
                    continue
                try:
                    answer = self._http.request(**self._arguments(step))
                except httpx.RequestError as error:
                    answer = error
        except StopIteration as finished:
            result: T = finished.value
            return result


class AsyncClient(_Configured, Awaiting):
    """Has the methods of ``Client``, to be awaited."""

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        retries: int = 4,
        http: httpx.AsyncClient | None = None,
    ) -> None:
        super().__init__(url, key, retries)
        self._http = http or httpx.AsyncClient(timeout=30)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._http.aclose()

    @asynccontextmanager
    async def run(
        self,
        query: str = "",
        *,
        subject: str | None = None,
        budget: int | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> AsyncIterator["AsyncRun"]:
        served = await self.start_run(query, subject=subject, budget=budget, metadata=metadata)
        run = AsyncRun(self, served, subject)
        try:
            yield run
        finally:
            with suppress(MnemogateError):
                await self.end_run(run.id)

    async def _perform(self, steps: Steps[T]) -> T:
        answer: httpx.Response | httpx.RequestError | None = None
        try:
            while True:
                step, answer = steps.send(answer), None
                if not isinstance(step, Request):
                    await asyncio.sleep(step)
                    continue
                try:
                    answer = await self._http.request(**self._arguments(step))
                except httpx.RequestError as error:
                    answer = error
        except StopIteration as finished:
            result: T = finished.value
            return result


class Run(RunApi, Blocking):
    _client: Client

    def _perform(self, steps: Steps[T]) -> T:
        return self._client._perform(steps)


class AsyncRun(RunApi, Awaiting):
    _client: AsyncClient

    async def _perform(self, steps: Steps[T]) -> T:
        return await self._client._perform(steps)


def _is_address(url: str) -> bool:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        return False
    return parsed.scheme in ("http", "https") and bool(parsed.host) and not parsed.query
