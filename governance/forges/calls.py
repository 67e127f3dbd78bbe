"""Setting a commit's status, in the words of each forge, and reading its refusals."""

import json
import re
from contextlib import suppress

from governance.forges import addresses
from governance.forges.answers import Answer, State
from governance.forges.models import Forge, Kind
from memory.web import outbound
from memory.web.encryption import decrypt
from memory.web.outbound import CallFailed

CONTEXT = "mnemogate"
CALL_SECONDS = 15
_SAID_CHARACTERS = 200
_RATE_LIMIT_SECONDS = 60

_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_MADE_UP_COMMIT = "1" * 40
_NO_SUCH_COMMIT: dict[str, str] = {
    Kind.GITHUB: "No commit found for SHA",
    Kind.GITLAB: "404 (References for commit|Commit) Not Found",
    Kind.GITEA: "object does not exist",
}
_REFUSED = {
    401: "It refused the token, which is wrong, revoked or expired.",
    403: "The token may not set statuses on this repository.",
    404: "It shows this token no such repository. Check the kind, the address and the token.",
}


class NoSuchCommit(CallFailed):
    pass


class Refused(CallFailed):
    """Nothing will get through until an admin acts."""


def set_status(forge: Forge, commit: str, answer: Answer) -> None:
    # An agent named the commit, and it becomes part of an address that gets an admin's token.
    if not _COMMIT.fullmatch(commit):
        raise CallFailed("The commit was not named by its full id.")
    _post(forge, commit, _body(forge.kind, answer))


def probe(forge: Forge) -> None:
    """Send a status that cannot be set. Each forge looks at it only once it allows the token."""
    body = _body(forge.kind, Answer(State.PENDING, "A test"))
    # Gitea answers an unknown commit with a bare 500, but a state that is no text with 422.
    is_gitea = forge.kind == Kind.GITEA
    try:
        _post(forge, _MADE_UP_COMMIT, body | {"state": 0} if is_gitea else body)
    except CallFailed as failure:
        is_malformed = is_gitea and failure.status == 422
        if not (is_malformed or isinstance(failure, NoSuchCommit)):
            raise


def _post(forge: Forge, commit: str, body: dict[str, object]) -> None:
    token = decrypt(forge.encrypted_token)
    headers = _headers(forge.kind, token)
    url = f"{addresses.api_of(forge.kind, forge.url)}/statuses/{commit}"
    try:
        reply = outbound.post(
            url, json.dumps(body).encode(), headers, seconds=CALL_SECONDS, attempts=1
        )
    except CallFailed as failure:
        failure.said = str(_field(failure.said, "message") or "").replace(token, "…")
        if forge.kind == Kind.GITLAB and _is_so_already(failure, body["state"]):
            return
        raise _explained(forge.kind, failure) from None
    # A sign-in page in front of the forge answers 200 too.
    if CONTEXT not in (_field(reply, "context"), _field(reply, "name")):
        raise CallFailed("It answered, but not with a status. Check the kind and the address.")


def _body(kind: str, answer: Answer) -> dict[str, object]:
    body: dict[str, object] = {"description": answer.description}
    if answer.link:
        body["target_url"] = answer.link
    if kind == Kind.GITLAB:
        # There a pending status would keep the old commit's pipeline running for good.
        states = {State.FAILURE: "failed", State.SUPERSEDED: "canceled"}
        return body | {"state": states.get(answer.state, answer.state), "name": CONTEXT}
    state = State.PENDING if answer.state == State.SUPERSEDED else answer.state
    return body | {"state": state, "context": CONTEXT}


def _headers(kind: str, token: str) -> dict[str, str]:
    if kind == Kind.GITLAB:
        return {"PRIVATE-TOKEN": token}
    if kind == Kind.GITEA:
        return {"Authorization": f"token {token}"}
    return {"Authorization": f"Bearer {token}", "Accept": "application/vnd.github+json"}


def _is_so_already(failure: CallFailed, state: object) -> bool:
    """GitLab's statuses are a state machine, which has no step from a state to itself."""
    refusal = rf"Cannot transition status via :\w+ from :{state}\b"
    return failure.status == 400 and bool(re.match(refusal, failure.said))


def _explained(kind: str, failure: CallFailed) -> CallFailed:
    status, said = failure.status or 0, failure.said[:_SAID_CHARACTERS]
    if re.search(_NO_SUCH_COMMIT[kind], failure.said):
        return NoSuchCommit("The repository has no such commit.", said=said)
    # GitHub answers 403 both to a weak token and to too many calls.
    if status == 403 and (failure.retry_after or "rate limit" in said.lower()):
        wait = failure.retry_after or _RATE_LIMIT_SECONDS
        return CallFailed("Its rate limit was reached.", retryable=True, retry_after=wait)
    if status in _REFUSED:
        return Refused(_REFUSED[status], status=status, said=said)
    # GitLab answers 409 while another update of the commit is under way.
    failure.retryable |= status == 409 or status >= 500
    failure.said = said
    return failure


def _field(reply: str | bytes, name: str) -> object:
    with suppress(ValueError, AttributeError, RecursionError):
        return json.loads(reply).get(name)
    return None
