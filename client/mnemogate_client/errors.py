from typing import Any

import httpx

from mnemogate_client.replies import Proposal


class MnemogateError(Exception):
    """Its message says what went wrong, and what to do about it."""


class Unreachable(MnemogateError):
    """No answer came, even after retries. A write may or may not have been made."""


class StillWaiting(MnemogateError, TimeoutError):
    def __init__(self, proposal: Proposal) -> None:
        super().__init__(f"Proposal {proposal.id} is still {proposal.status}.")
        self.proposal = proposal


class ApiError(MnemogateError):
    """The server refused. ``code`` is stable, and ``problem`` is its whole answer."""

    def __init__(self, status: int, problem: dict[str, Any]) -> None:
        self.status, self.problem = status, problem
        self.code: str = problem.get("code", "")
        self.detail: str = problem.get("detail") or (
            f"The server answered {status}, and not as Mnemogate does. Check its address."
        )
        super().__init__(self.detail)


class Forbidden(ApiError):
    """The key is not valid, or may not do this."""


class NotFound(ApiError):
    """There is no such thing, or this key may not see it."""


class Conflict(ApiError):
    """The present state forbids it."""


class TooMany(ApiError):
    """A cap or a rate limit has been reached."""


_BY_STATUS = {401: Forbidden, 403: Forbidden, 404: NotFound, 409: Conflict, 429: TooMany}


def error_in(response: httpx.Response) -> ApiError:
    try:
        problem = response.json()
    except ValueError:
        problem = None
    status = response.status_code
    if not (isinstance(problem, dict) and "code" in problem):
        # A proxy's 404 does not mean that a document is absent.
        return ApiError(status, {})
    return _BY_STATUS.get(status, ApiError)(status, problem)
