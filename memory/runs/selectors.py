"""Reads of runs, limited to what the actor may see."""

from datetime import datetime

from django.db.models import Q, QuerySet

from memory.documents import selectors as documents
from memory.documents.models import Document
from memory.errors import Forbidden, NotFound
from memory.records.models import Record
from memory.runs.models import Checkpoint, Run, ServedRecord, ServedVersion, ThreadPart
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent
from memory.workspaces.prepared import Prepared


def runs(actor: Actor) -> QuerySet[Run]:
    found = actor.workspace.runs.select_related("agent", "subject")
    if actor.agent:
        return found.filter(agent=actor.agent, restricted=False)
    return found if actor.sees_everything else found.none()


def listed(
    actor: Actor,
    *,
    agent: str = "",
    subject: str = "",
    record: str = "",
    document: str = "",
    since: datetime | None = None,
    until: datetime | None = None,
) -> QuerySet[Run]:
    """The newest first. It spans subjects, which an agent never may."""
    if not actor.sees_everything:
        raise Forbidden("Only a member who sees the whole workspace may list runs.")
    wanted = {
        "agent": people.agent(actor, agent) if agent else None,
        "subject__external_id": subject,
        "records__record": record,
        "versions__document": document,
        "created_at__gte": since,
        "created_at__lte": until,
    }
    found = runs(actor).filter(**{field: value for field, value in wanted.items() if value})
    found = found.defer("scratchpad", "window", "summary").prefetch_related("outcomes")
    return found.order_by("-id")


def run(actor: Actor, run_id: str, *, lock: bool = False) -> Run:
    found = runs(actor).select_for_update(of=["self"], no_key=True) if lock else runs(actor)
    try:
        return found.get(id=run_id)
    except Run.DoesNotExist:
        raise NotFound("There is no such run.") from None


def versions_served(run_id: str) -> QuerySet[ServedVersion]:
    return ServedVersion.objects.filter(run=run_id).select_related("document")


@Prepared
def records_served(run_id: str) -> QuerySet[ServedRecord]:
    return ServedRecord.objects.filter(run=run_id).only("record", "date", "start", "end")


@Prepared
def live_records(now: datetime, *ids: str) -> QuerySet[Record]:
    """Those that may still be served, with only what frames one."""
    live = Record.objects.filter(id__in=ids).servable(now)
    return live.only("kind", "key", "occurred_at", "source", "trust", "text", "metadata")


def documents_still_served(actor: Actor, run: Run) -> list[Document]:
    if actor.agent:
        return _still_served(actor.agent.id, run.id)
    return list(documents.documents(actor).filter(servings__run=run))


@Prepared
def _still_served(agent: str, run_id: str) -> QuerySet[Document]:
    return documents.servable_to(agent, Document.objects.filter(servings__run=run_id)).only("id")


def checkpoints(actor: Actor) -> QuerySet[Checkpoint]:
    """An agent's own, and those of the runs that were handed to it. People see no blobs."""
    if actor.agent is None:
        return Checkpoint.objects.none()
    theirs = Q(run__agent=actor.agent) | Q(run__handed_to=actor.agent)
    return Checkpoint.objects.filter(theirs, restricted=False, run__restricted=False)


def checkpoint(actor: Actor, checkpoint_id: str) -> Checkpoint:
    found = checkpoints(actor).select_related("run__subject").filter(id=checkpoint_id).first()
    if found is None:
        raise NotFound("There is no such checkpoint.")
    return found


def thread_keeper(actor: Actor) -> Agent:
    if actor.agent is None:
        raise Forbidden("Only an agent keeps threads.")
    return actor.agent


def thread_parts(actor: Actor, subject: str | None) -> QuerySet[ThreadPart]:
    """Of exactly this subject: unlike a record, a thread with no subject is not everyone's."""
    theirs = runs(actor).filter(agent=thread_keeper(actor))
    theirs = theirs.filter(Q(subject=None) if subject is None else Q(subject__external_id=subject))
    return ThreadPart.objects.filter(checkpoint__run__in=theirs, checkpoint__restricted=False)
