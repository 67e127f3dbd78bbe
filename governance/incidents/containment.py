"""Carrying out an order to contain or lift. Each is one transaction, so a crash only delays it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from audit import ledger
from audit.log import EventType
from governance import lineage
from governance.incidents import events, items, topics
from governance.incidents.models import MOVING, Incident, Item, Status, Type
from governance.proposals.gate import merge_queue, reassess
from memory.records.actions.contain import Changes, embargo_exactly, hold_exactly
from memory.records.actions.retract_release import retract
from memory.records.models import Embargo, Record, RecordStatus
from memory.workspaces.actors import Actor, Via
from memory.workspaces.locking import locked, needs_lock, stop_writers
from memory.workspaces.prepared import insert

JOB = "incidents.carry_out"
_IDS_PER_EVENT = 200
_IN_LEDGER = ("key", "why", "via", "subject")


def carry_out(incident_id: str) -> None:
    moving = Incident.objects.filter(id=incident_id, status__in=MOVING).select_related("workspace")
    if (incident := moving.first()) is None:
        return
    if not incident.rounds:
        # Most of the searching is done here, while agents can still write.
        items.store(incident, items.search(incident, matches_too=True))
    member = incident.workspace.members.filter(user=incident.ordered_by).first()
    actor = Actor(incident.workspace, Via.JOB, member=member)
    with locked(actor.workspace):
        if (incident := moving.select_for_update(of=["self"], no_key=True).first()) is None:
            return
        if incident.status == Status.LIFTING:
            _note_lift_in_ledger(incident)
            _lift(actor, incident)
            topic = topics.LIFTED
        else:
            _contain(actor, incident, matches_too=not incident.rounds)
            _note_in_ledger(incident)
            topic = topics.CONTAINED
        if incident.rounds == 1 or incident.is_closed:
            topic.announce(actor, incident.id, link=incident.get_absolute_url(), urgent=True)


def contain_again(actor: Actor, line: Mapping[str, Any], why: str) -> bool:
    """After a restore. The ledger has no words, so a lost incident comes back without its terms."""
    opened_by, opened_at = line["opened"]
    with locked(actor.workspace):
        incident, _ = actor.workspace.incidents.get_or_create(
            id=line["incident"],
            defaults={
                "reason": why,
                "opened_by": opened_by,
                "opened_at": datetime.fromisoformat(opened_at),
            },
        )
        if incident.rounds >= line["round"]:
            return False
        incident.embargo, incident.choices = line["embargo"], line["choices"]
        incident.rounds, incident.writers = line["round"] - 1, line["writers"]
        incident.contained_by = incident.contained_by or line["by"]
        incident.contained_at = incident.contained_at or datetime.fromisoformat(line["at"])
        incident.items.all().delete()
        insert([_from_ledger(incident, *each) for each in line["items"]])
        _contain(actor, incident, matches_too=False)
    return True


def lift_again(actor: Actor, line: Mapping[str, Any], why: str) -> bool:
    retracted = set(line["retracted"])
    with locked(actor.workspace):
        found = actor.workspace.incidents.filter(id=line["incident"], closed_at=None)
        if incident := found.first():
            incident.closing_reason = incident.closing_reason or why
            incident.ordered_by = actor.id
            for record in _held(incident).exclude(status=RecordStatus.RETRACTED).only("id"):
                if record.id in retracted:
                    retract(actor, record.id, why)
            _lift(actor, incident)
    return incident is not None


@needs_lock
def _contain(actor: Actor, incident: Incident, *, matches_too: bool) -> None:
    # From here on no record is written, and no run starts, so the reach is whole.
    stop_writers(actor.workspace_id)
    items.store(incident, items.search(incident, matches_too=matches_too))
    included = incident.items.filter(included=True).values_list("key", flat=True)
    runs = [Embargo(run=each) for each in included.filter(type=Type.RUN)]
    origin = [Embargo(**incident.embargo)] if incident.embargo else []
    changes = _hold(actor, incident, set(included.filter(type=Type.RECORD)), [*runs, *origin])
    incident.rounds += 1
    incident.contained_by = incident.contained_by or actor.id
    incident.contained_at = incident.contained_at or timezone.now()
    incident.move(Status.CONTAINED)
    events.CONTAINED.record(actor, incident.id, records=len(changes.held), runs=len(runs))


@needs_lock
def _lift(actor: Actor, incident: Incident) -> None:
    stop_writers(actor.workspace_id)
    items.store(incident, items.search(incident, matches_too=False))
    changes = _hold(actor, incident, set(), [])
    incident.closed_at = timezone.now()
    incident.move(Status.LIFTED)
    events.LIFTED.record(actor, incident.id, records=len(changes.freed))


def _hold(actor: Actor, incident: Incident, records: set[str], embargoes: list[Embargo]) -> Changes:
    changes = hold_exactly(actor, incident.id, records)
    embargo_exactly(actor, incident.id, embargoes)
    _log(actor, incident, events.HELD, changes.held)
    _log(actor, incident, events.FREED, changes.freed)
    _log(actor, incident, events.REVIVED, changes.revived)
    held, freed = (
        {proposal for _, proposal in lineage.proposals_citing(actor.workspace_id, ids)}
        for ids in (changes.held, changes.freed)
    )
    reassess.after_containment(actor, held)
    reassess.after_lifting(actor, freed - held)
    # One of them may have been first in line.
    for document in actor.workspace.documents.filter(proposals__status="approved").distinct():
        merge_queue.advance(actor, document)
    return changes


def _log(actor: Actor, incident: Incident, event: EventType, ids: list[str]) -> None:
    batches = (ids[at : at + _IDS_PER_EVENT] for at in range(0, len(ids), _IDS_PER_EVENT))
    insert([event.build(actor, incident.id, records=each) for each in batches])


def _note_in_ledger(incident: Incident) -> None:
    # An older backup may lack a proposal, and then its rules are not yet the bad ones.
    lasting = incident.items.exclude(type__in=[Type.PROPOSAL, Type.ENTRY])
    rows = lasting.values_list("at", *_IN_LEDGER)
    ledger.append(
        "containment",
        incident.workspace_id,
        incident=incident.id,
        round=incident.rounds,
        opened=[incident.opened_by, incident.opened_at.isoformat()],
        by=incident.contained_by,
        writers=incident.writers,
        embargo=incident.embargo,
        choices=incident.choices,
        items=[[at and at.isoformat(), *rest] for at, *rest in rows],
    )


def _note_lift_in_ledger(incident: Incident) -> None:
    """An older backup does not know what was retracted meanwhile, and would serve it again."""
    retracted = _held(incident).filter(status=RecordStatus.RETRACTED, contained=True)
    ids = list(retracted.values_list("id", flat=True))
    ledger.append("incident-lift", incident.workspace_id, incident=incident.id, retracted=ids)


def _held(incident: Incident) -> QuerySet[Record]:
    return Record.objects.filter(containments__incident=incident.id)


def _from_ledger(incident: Incident, at: str | None, *values: str) -> Item:
    item = Item(incident=incident, included=True, **dict(zip(_IN_LEDGER, values, strict=True)))
    item.type, item.at = Type.of(item.key), datetime.fromisoformat(at) if at else None
    return item
