"""Each operation is written once, as a generator of requests that does no I/O of its own.

``Blocking`` and ``Awaiting`` carry those out, and ``operation`` gives each the right type.
"""

import math
from collections.abc import Callable, Coroutine, Generator
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

import httpx

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, Any]
    content: bytes | None = None
    headers: dict[str, str] = field(default_factory=dict)
    #: By ``time.monotonic``. Nobody waits for its answer any longer.
    deadline: float = math.inf


#: It yields a request, and is sent the answer or the failure; or it yields seconds to sleep.
Steps = Generator[Request | float, httpx.Response | httpx.RequestError | None, T]


class Blocking:
    def _perform(self, steps: Steps[T]) -> T:
        raise NotImplementedError


class Awaiting:
    async def _perform(self, steps: Steps[T]) -> T:
        raise NotImplementedError


class operation(Generic[P, T]):
    def __init__(self, steps: Callable[Concatenate[Any, P], Steps[T]]) -> None:
        self.steps = steps
        self.__doc__ = steps.__doc__

    @overload
    def __get__(self, client: None, owner: type) -> Self: ...
    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...

    def __get__(self, client: Any, owner: type) -> Any:
        if client is None:
            return self

        def call(*args: P.args, **kwargs: P.kwargs) -> Any:
            return client._perform(self.steps(client, *args, **kwargs))

        async def call_async(*args: P.args, **kwargs: P.kwargs) -> Any:
            return await call(*args, **kwargs)

        chosen = call_async if isinstance(client, Awaiting) else call
        # Bound, so that its signature shows no ``self``.
        return wraps(self.steps.__get__(client))(chosen)
