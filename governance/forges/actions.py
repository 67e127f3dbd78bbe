import re
from contextlib import suppress

from django.db.models import QuerySet

from governance.forges import addresses, calls, events, reporting, selectors
from governance.forges.answers import Answer
from governance.forges.models import Forge, Kind
from governance.proposals.models import REPORT_JOB, PullRequest
from memory.errors import Conflict, Invalid
from memory.jobs.fairness import NoRoom
from memory.jobs.queue import enqueue
from memory.web.encryption import encrypt
from memory.web.forms import beside
from memory.web.outbound import CallFailed
from memory.workspaces import selectors as workspaces
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked


def set_forge(actor: Actor, agent_id: str, *, kind: str, url: str, token: str) -> Forge:
    """It always takes a token, so a stored one can never be sent to another address."""
    agent = workspaces.agent(actor, agent_id)
    actor.require_admin("set forges")
    if kind not in Kind.values:
        raise Invalid(f"The kind is one of: {', '.join(Kind.values)}.")
    with beside("url"):
        url = addresses.tidy(url)
        addresses.api_of(kind, url)
    with beside("token"):
        if not re.fullmatch(r"[!-~]{1,4000}", token := token.strip()):
            raise Invalid("A token is one word of ASCII characters.")
    fresh = {"kind": kind, "url": url, "encrypted_token": encrypt(token)}
    fresh_start = {"called_at": None, "error": "", "is_refusing": False}
    with locked(actor.workspace):
        forge, _ = actor.workspace.forges.update_or_create(
            agent=agent, defaults={**fresh, **fresh_start}
        )
        forge.statuses.update(shows="")
        events.FORGE_SET.record(actor, agent.id, kind=kind)
        _answer_again(selectors.worth_answering(forge))
    return forge


def remove_forge(actor: Actor, agent_id: str) -> None:
    with locked(actor.workspace):
        agent = workspaces.agent(actor, agent_id)
        selectors.forge(actor, agent).delete()
        events.FORGE_REMOVED.record(actor, agent.id)


def try_forge(actor: Actor, agent_id: str) -> tuple[str, Answer] | None:
    """Set the latest pull request's status again, and give its commit and that answer.

    None means less: no status was set, but the forge let the token try.
    """
    with locked(actor.workspace):
        forge = selectors.forge(actor, workspaces.agent(actor, agent_id))
        events.FORGE_TESTED.record(actor, forge.agent_id)
    latest, proof = selectors.pull_requests(forge).first(), None
    try:
        with suppress(calls.NoSuchCommit):
            if latest is None:
                calls.probe(forge)
            elif answer := reporting.show(forge, latest.id, latest.commit, again=True):
                proof = latest.commit, answer
            else:
                raise NoRoom
    except NoRoom:
        raise Conflict("A status is being set just now. Try again in a moment.") from None
    except CallFailed as failure:
        said = f" It said: {failure.said}" if failure.said else ""
        raise Conflict(failure.detail + said, code="forge-failed") from None
    with locked(actor.workspace):
        _answer_again(selectors.unanswered(forge))
    return proof


def _answer_again(pull_requests: QuerySet[PullRequest]) -> None:
    for each in pull_requests:
        enqueue(REPORT_JOB, each.id, workspace=each.workspace_id, agent=each.agent_id)
