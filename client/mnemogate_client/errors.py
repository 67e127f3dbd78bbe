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
        #: The seconds that the server asked us to wait.
        self.retry_after: float | None = None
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


def is_outage(error: MnemogateError) -> bool:
    """Mnemogate has passed no judgement on the request, so the same one may succeed later."""
    if not isinstance(error, ApiError):
        return isinstance(error, Unreachable)
    if error.status >= 500 or error.status == 408:
        return True
    if error.code:
        return error.status == 429 and error.code != "too-many" and error.retry_after is not None
    # A proxy's maintenance page, or its answer when it has no server to route to.
    return error.status < 300 or error.status in (404, 405, 429)


def refuses_key(error: MnemogateError) -> bool:
    """A proxy may have replaced the server's answer, so a 403 with no code counts."""
    return isinstance(error, ApiError) and (
        error.status == 401 or (error.status == 403 and error.code in ("suspended", ""))
    )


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
