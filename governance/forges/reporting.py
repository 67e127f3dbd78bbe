"""Keeping the forge's statuses in step with the proposals.

One worker at a time has a forge, and reads the proposals only once it has it. Every change
enqueues a job, so the last call always carries the last state.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from hashlib import sha256

from django.utils import timezone

from governance.forges import answers, calls, events, topics
from governance.forges.answers import Answer
from governance.forges.models import CommitStatus, Forge
from governance.proposals.models import PullRequest
from memory.errors import NotFound
from memory.jobs.fairness import NoRoom
from memory.jobs.registry import AskedToWait, NotYet
from memory.web.outbound import CallFailed
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

LEASE = timedelta(seconds=calls.CALL_SECONDS + 30)
#: An outage must not leave a green status standing, so this is long.
RETRY_FOR = timedelta(hours=24)
LONGEST_WAIT_SECONDS = 3600


def forge_of(pull_request_id: str) -> Forge | None:
    """None if nothing is to be sent."""
    pull_request = PullRequest.objects.filter(id=pull_request_id).first()
    if pull_request is None or pull_request.is_default_branch:
        return None
    return Forge.objects.filter(agent=pull_request.agent_id).first()


def report(pull_request_id: str) -> None:
    forge = forge_of(pull_request_id)
    commit = PullRequest.objects.filter(id=pull_request_id).values_list("commit", flat=True).first()
    if forge is None or commit is None:
        return
    statuses = forge.statuses.filter(pull_request=pull_request_id)
    earlier = statuses.exclude(commit=commit).values_list("commit", flat=True)
    for each in [commit, *earlier]:
        try:
            show(forge, pull_request_id, each)
        except CallFailed as failure:
            _retry_if_worth_it(failure, statuses.filter(commit=each).first())


def show(forge: Forge, pull_request_id: str, commit: str, *, again: bool = False) -> Answer | None:
    """Gives what it sent, which is nothing if the forge has it already, unless ``again``."""
    with _turn(forge):
        at_commit = forge.agent.pull_requests.filter(commit=commit).order_by("id")
        there = [each for each in at_commit if not each.is_default_branch]
        status, _ = forge.statuses.get_or_create(pull_request_id=pull_request_id, commit=commit)
        # Or the branch could be put back to a commit that is still green.
        answer = answers.answer_for(there) if there else answers.SUPERSEDED
        # Each review is answered, since on GitLab a new pipeline begins with no status.
        digest = sha256(repr((answer, [each.updated_at for each in there])).encode()).hexdigest()
        rows = forge.statuses.filter(commit=commit)
        is_needed = bool(there) or rows.filter(is_provisional=True).exists()
        is_sent = is_needed and (again or status.shows != digest)
        if is_sent:
            rows.update(shows="")
            if answer.is_provisional:
                rows.update(is_provisional=True)
            try:
                calls.set_status(forge, commit, answer)
            except CallFailed as failure:
                if there or not isinstance(failure, calls.NoSuchCommit):
                    rows.filter(failing_since=None).update(failing_since=timezone.now())
                    _note(forge, failure)
                    raise
            else:
                _note(forge, None)
            rows.update(shows=digest, is_provisional=answer.is_provisional, failing_since=None)
        if pull_request_id not in [each.id for each in there]:
            status.delete()
    return answer if is_sent else None


@contextmanager
def _turn(forge: Forge) -> Iterator[None]:
    now, row = timezone.now(), Forge.objects.filter(id=forge.id)
    if not row.filter(held_until__lte=now).update(held_until=now + LEASE):
        raise NoRoom
    try:
        with suppress(Forge.DoesNotExist):
            forge.refresh_from_db()
        yield
    finally:
        row.filter(held_until=now + LEASE).update(held_until=now)


def _retry_if_worth_it(failure: CallFailed, status: CommitStatus | None) -> None:
    since = status and status.failing_since
    if failure.retryable and since and timezone.now() - since < RETRY_FOR:
        if failure.retry_after:
            raise AskedToWait(min(failure.retry_after, LONGEST_WAIT_SECONDS))
        raise NotYet(failure.detail)


def _note(forge: Forge, failure: CallFailed | None) -> None:
    # What became of one token says nothing of the one that has just replaced it.
    row = Forge.objects.filter(id=forge.id, encrypted_token=forge.encrypted_token)
    row.update(called_at=timezone.now(), error=failure.detail if failure else "")
    if failure is None:
        row.update(is_refusing=False)
    elif isinstance(failure, calls.Refused):
        with suppress(NotFound), locked(forge.workspace):
            if row.filter(is_refusing=False).update(is_refusing=True):
                system, link = Actor.system(forge.workspace), forge.get_absolute_url()
                events.FORGE_REFUSED.record(system, forge.agent_id, status=failure.status)
                topics.REFUSED.announce(system, forge.agent_id, link=link, urgent=True)
