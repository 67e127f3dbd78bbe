"""The ways in which a request is refused. Pages, the API and commands each show them their way."""

from typing import ClassVar


class Refusal(Exception):
    """Something was not done, and ``detail`` tells the caller why and what to do about it."""

    status: ClassVar[int] = 400
    default_code: ClassVar[str] = "invalid"

    def __init__(self, detail: str, *, code: str = "", **extra: object) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code or self.default_code
        self.extra = extra
        self.headers: dict[str, str] = {}


class Invalid(Refusal):
    """The input is wrong."""


class Forbidden(Refusal):
    """The actor may see the thing, but not do this to it."""

    status = 403
    default_code = "forbidden"


class NotFound(Refusal):
    """There is no such thing, or the actor may not see it."""

    status = 404
    default_code = "not-found"


class Conflict(Refusal):
    """The present state forbids it."""

    status = 409
    default_code = "conflict"


class TooLarge(Refusal):
    """The input is past a stated limit."""

    status = 413
    default_code = "too-large"


class TooMany(Refusal):
    """A cap has been reached."""

    status = 429
    default_code = "too-many"


class Later(Refusal):
    """The same request may well succeed after ``retry_after`` seconds."""

    def __init__(self, detail: str, retry_after: int) -> None:
        super().__init__(detail)
        self.headers = {"Retry-After": str(retry_after)}


class TooFast(Later):
    status = 429
    default_code = "rate-limited"


class Unavailable(Later):
    status = 503
    default_code = "unavailable"
