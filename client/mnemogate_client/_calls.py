"""One call to the API, with its retries; and a list, with all of its pages."""

import json
import math
import random
import time
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar
from urllib.parse import quote
from uuid import uuid4

import httpx

from mnemogate_client._steps import Request, Steps
from mnemogate_client.errors import ApiError, MnemogateError, Unreachable, error_in
from mnemogate_client.replies import parse

T = TypeVar("T")
Json = dict[str, Any]

FIRST_PAUSE = 0.25
#: Asked to wait for longer than this, we leave the choice to the caller.
LONGEST_PAUSE = 60
_PASSING = (408, 429, 502, 503, 504)
#: A cap lifts only when a person acts, so its advice must reach the agent at once.
_CAP = "too-many"


class Calls:
    retries: int
    timeout: float | None

    def _send(self, request: Request, retries: int) -> Steps[Json]:
        return send(request, retries)

    def _call(
        self, path: str, body: Mapping[str, Any] | None = None, query: Json | None = None
    ) -> Steps[Json]:
        request = request_for(path, body, query, deadline=deadline_after(self.timeout))
        return (yield from self._send(request, self.retries))

    def _one(
        self, shape: type[T], path: str, body: Mapping[str, Any] | None = None, **query: Any
    ) -> Steps[T]:
        return read(shape, (yield from self._call(path, body, query)))

    def _all(
        self,
        shape: type[T],
        path: str,
        body: Mapping[str, Any] | None = None,
        *,
        most: int | None = None,
        deadline: float | None = None,
        retries: int | None = None,
        **query: Any,
    ) -> Steps[list[T]]:
        found: list[T] = []
        followed = set()
        deadline = deadline or deadline_after(self.timeout)
        while True:
            request = request_for(path, body, query, deadline=deadline)
            page = yield from self._send(request, self.retries if retries is None else retries)
            found += results_in(shape, page)
            if not page.get("next") or (most is not None and len(found) >= most):
                return found[:most]
            if page["next"] in followed:
                raise MnemogateError("The server's pages go round in a circle. Check its proxy.")
            followed.add(page["next"])
            # Only the query is taken, so the key goes to no other origin, whatever a proxy says.
            query = dict(httpx.URL(page["next"]).params)


def deadline_after(seconds: float | None) -> float:
    return math.inf if seconds is None else time.monotonic() + seconds


def request_for(
    path: str,
    body: Mapping[str, Any] | None,
    query: Json | None = None,
    *,
    key: str = "",
    deadline: float = math.inf,
) -> Request:
    """A POST if it has a body."""
    if body is None:
        return Request("GET", path, _given(query or {}), deadline=deadline)
    headers = {"Content-Type": "application/json", "Idempotency-Key": key or str(uuid4())}
    return Request("POST", path, _given(query or {}), as_json(body), headers, deadline)


def send(
    request: Request, retries: int, is_futile: Callable[[], bool] = lambda: False
) -> Steps[Json]:
    """Every attempt has the same Idempotency-Key."""
    attempt = 0
    while True:
        answer = yield request
        pause: float | None = FIRST_PAUSE * 2 ** min(attempt, 6) * random.uniform(0.75, 1.25)
        error: MnemogateError
        if not isinstance(answer, httpx.Response):
            error = Unreachable(
                f"Mnemogate did not answer ({str(answer) or type(answer).__name__}). "
                "Check its address, and that it is running."
            )
        elif answer.is_success:
            return _json_in(answer)
        else:
            error = error_in(answer)
            error.retry_after = _seconds_in(answer.headers.get("Retry-After", ""))
            pause = _pause_after(error, pause)
        if pause is None or attempt >= retries or is_futile():
            raise error
        if time.monotonic() + pause >= request.deadline:
            raise error
        yield pause
        attempt += 1


def as_json(body: Mapping[str, Any]) -> bytes:
    return json.dumps(_given(body), default=_as_json, allow_nan=False).encode()


def results_in(shape: type[T], page: Json) -> list[T]:
    if not isinstance(page.get("results"), list):
        raise MnemogateError("The server's answer is no list. Check its address and its proxy.")
    return [read(shape, each) for each in page["results"]]


def segment(name: str) -> str:
    """A name or an id as one part of a path."""
    if not name.strip(".") or "/" in name:
        raise MnemogateError(f"{name!r} is neither a name nor an id.")
    return quote(name, safe="")


def _given(fields: Mapping[str, Any]) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _as_json(value: object) -> object:
    if isinstance(value, datetime):
        return value.astimezone().isoformat()
    if isinstance(value, bytes):
        return {"base64": b64encode(value).decode()}
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")


def read(shape: type[T], reply: Json) -> T:
    try:
        return shape(**reply) if shape is dict else parse(shape, reply)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise MnemogateError(
            f"The server's answer is no {shape.__name__}. Check its address and its proxy."
        ) from error


def _json_in(response: httpx.Response) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(found := response.json(), dict):
            return found
    raise ApiError(response.status_code, {})


def _pause_after(error: ApiError, usual: float | None) -> float | None:
    if error.status not in _PASSING or error.code == _CAP:
        return None
    if error.retry_after is None:
        # A 429 of Mnemogate's own that names no time is a cap, and not a rate.
        return None if error.status == 429 and error.code else usual
    return error.retry_after if error.retry_after <= LONGEST_PAUSE else None


def _seconds_in(header: str) -> float | None:
    if header.isdecimal():
        return float(header)
    try:
        return max(0, parsedate_to_datetime(header).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
