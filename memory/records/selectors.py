"""Reads of records, limited to what the actor may see. An agent is shown only what is live."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When

from memory.documents.snapshots import in_batches
from memory.errors import Forbidden, Invalid, NotFound
from memory.records.derivations import descendants
from memory.records.models import Gap, Record, RecordQuerySet, RecordStatus, Scope
from memory.records.scopes import of_subjects
from memory.records.succession import Matter
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent
from memory.workspaces.prepared import Prepared


def agent_meant(actor: Actor, name: str | None) -> Agent:
    """Whose records a request is about: the caller's own, the one named, or the only agent's."""
    if name:
        return people.agent(actor, name)
    if actor.agent:
        return actor.agent
    agents = list(people.agents(actor)[:2])
    if len(agents) != 1:
        raise Invalid("Say whose records you mean, with `agent`.")
    return agents[0]


def own_records(actor: Actor) -> RecordQuerySet:
    """Records in any state. An agent may name these, but is not shown their text."""
    found = Record.objects.defer("terms", "vector").filter(workspace=actor.workspace)
    if actor.agent:
        return found.filter(scope__agent=actor.agent)
    return found if actor.sees_everything else found.none()


def records(actor: Actor) -> RecordQuerySet:
    found = own_records(actor).select_related("scope__agent", "scope__subject")
    return found.servable() if actor.agent else found


def own_record(actor: Actor, record_id: str) -> Record:
    return _one(own_records(actor), record_id)


def record(actor: Actor, record_id: str) -> Record:
    return _one(records(actor), record_id)


def quarantined(actor: Actor) -> RecordQuerySet:
    """Those that a reviewer could release. What an incident holds is on the incident's page."""
    return records(actor).filter(status=RecordStatus.QUARANTINED, contained=False)


def scopes_seen(actor: Actor, agent: Agent, subject: str | None) -> list[Scope]:
    """A subject's scope and the agent's subject-less one; with no subject, only the latter."""
    if agent != actor.agent and not actor.sees_everything:
        raise Forbidden("You review certain documents only, and may not read agents' records.")
    return _scopes_seen(actor.workspace_id, agent.id, *([] if subject is None else [subject]))


@Prepared
def _scopes_seen(workspace: str, agent: str, *subject: str) -> QuerySet[Scope]:
    return Scope.objects.filter(of_subjects(workspace, agent, *subject, subjectless=True))


def servable_among(ids: Collection[str], now: datetime | None = None) -> RecordQuerySet:
    return Record.objects.defer("terms", "vector").filter(id__in=list(ids)).servable(now)


def facts(
    actor: Actor, agent: Agent, subject: str | None, *, as_of: datetime | None = None
) -> QuerySet[Record]:
    """The keyed facts that are live, or that were being served at some moment."""
    found = records(actor).filter(scope__in=scopes_seen(actor, agent, subject)).exclude(key="")
    if as_of is None:
        return found.servable()
    _require_person(actor)
    return live_at(found, as_of)


def live_at(found: QuerySet[Record], moment: datetime) -> QuerySet[Record]:
    return found.filter(
        Q(live_until=None) | Q(live_until__gt=moment),
        Q(expires_at=None) | Q(expires_at__gt=moment),
        ~Exists(Gap.objects.filter(record=OuterRef("id"), since__lte=moment, until__gt=moment)),
        live_from__lte=moment,
    )


def lineage(actor: Actor, record_ids: Collection[str], most: int) -> list[Record]:
    """What these records derive from, and what that derives from, the nearest first."""
    found: dict[str, Record] = {}
    while record_ids and len(found) < most:
        origins = records(actor).filter(uses__record__in=record_ids).exclude(id__in=found)
        step = {origin.id: origin for origin in origins.order_by("id")[: most - len(found)]}
        found |= step
        record_ids = list(step)
    return list(found.values())


def still_derived(actor: Actor, record_id: str) -> list[Record]:
    """What derives from it at any depth, and is served or could come to be. The nearest first."""
    ids = descendants(own_record(actor, record_id).id)
    found = own_records(actor).exclude(status=RecordStatus.RETRACTED)
    found = found.select_related("scope__agent", "scope__subject")
    by_id = {each.id: each for some in in_batches(ids) for each in found.filter(id__in=some)}
    return [by_id[each] for each in ids if each in by_id]


def history(actor: Actor, fact: Record) -> RecordQuerySet:
    """Every value of a fact, the latest first. One that an undo restored stands at the undo."""
    _require_person(actor)
    when = Case(When(is_restored=True, then="created_at"), default="occurred_at")
    return records(actor).filter(Matter.of(fact).values).order_by(when.desc(), "-number")


def _require_person(actor: Actor) -> None:
    if actor.agent:
        raise Forbidden("Agents are served live memory only. People may read its history.")


def _one(found: QuerySet[Record], record_id: str) -> Record:
    try:
        return found.get(id=record_id)
    except Record.DoesNotExist:
        raise NotFound("There is no such record.") from None
