"""Holding records for an incident, and letting them go. Each step is all or nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Set
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from memory.documents.snapshots import in_batches
from memory.records import scopes, succession
from memory.records.models import Containment, Embargo, Gap, Record, RecordStatus, Scope
from memory.records.succession import Matter, Succession
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock, stop_writers
from memory.workspaces.prepared import insert


class Changes(NamedTuple):
    held: list[str]
    freed: list[str]
    #: Earlier values of keys, which are served in the place of those that are held.
    revived: list[str]


@needs_lock
def hold_exactly(actor: Actor, incident: str, wanted: Set[str]) -> Changes:
    """Make these the records that the incident holds. Another may go on holding those it frees."""
    stop_writers(actor.workspace_id)
    ours = Containment.objects.filter(incident=incident)
    before = set(ours.values_list("record", flat=True))
    freed = sorted(before - wanted)
    records = {each.id: each for each in _loaded(sorted(before ^ wanted))}
    held = sorted(records.keys() & wanted)
    insert([Containment(incident=incident, record_id=each) for each in held])
    still_held = set(held)
    for ids in in_batches(freed):
        ours.filter(record__in=ids).delete()
        still_held.update(
            Containment.objects.filter(record__in=ids).values_list("record", flat=True)
        )

    # One that was retracted is past holding, and keeps the mark that it had then.
    moved = [each for each in records.values() if each.status != RecordStatus.RETRACTED]
    for record in moved:
        record.contained = record.id in still_held
    statuses = {each: _status_alone(each) for each in moved}
    matters = (Matter.of(each) for each in moved if each.fingerprint)
    facts = succession.values_of(matters, _light()).values()
    originals = succession.originals_of(each for values in facts for each in values)
    for values in facts:
        as_moved = (records.get(each.id, each) for each in values)
        statuses |= _statuses_together(Succession(as_moved, originals))
    _save(statuses)
    is_revived = (e for e, status in statuses.items() if e.status == RecordStatus.SUPERSEDED)
    return Changes(held, freed, [e.id for e in is_revived if statuses[e] == RecordStatus.LIVE])


@needs_lock
def embargo_exactly(actor: Actor, incident: str, embargoes: Collection[Embargo]) -> None:
    stop_writers(actor.workspace_id)
    Embargo.objects.filter(incident=incident).delete()
    for each in embargoes:
        each.workspace_id, each.incident = actor.workspace_id, incident
    insert(embargoes)


def _status_alone(record: Record) -> str:
    if record.is_held_for_itself or record.status == RecordStatus.SUPERSEDED:
        return record.status
    return RecordStatus.QUARANTINED if record.contained else RecordStatus.LIVE


def _statuses_together(fact: Succession) -> dict[Record, str]:
    """Of one fact's values that are, or could be, live, the current one alone is."""
    could_be = (RecordStatus.LIVE, RecordStatus.QUARANTINED)
    rivals = (each for each in fact.values if each.status in could_be and not each.contained)
    statuses: dict[Record, str] = dict.fromkeys(rivals, RecordStatus.SUPERSEDED)
    if current := fact.current():
        statuses[current] = RecordStatus.LIVE
    return statuses


def _light() -> QuerySet[Record]:
    return Record.objects.only(*succession.FIELDS)


def _loaded(ids: list[str]) -> Iterator[Record]:
    for some in in_batches(ids):
        yield from _light().filter(id__in=some)


def _save(statuses: dict[Record, str]) -> None:
    now = timezone.now()
    for ids in in_batches(sorted({each.scope_id for each in statuses})):
        with scopes.changing(ids) as locked:
            for scope in locked.values():
                scope.tick()
    alike = defaultdict(list)
    for record, status in statuses.items():
        was_live = record.status == RecordStatus.LIVE
        alike[status == RecordStatus.LIVE, was_live, status, record.contained].append(record.id)
    again = (each for each, status in statuses.items() if status == RecordStatus.LIVE)
    insert([Gap(record=e, since=e.live_until, until=now) for e in again if e.live_until])

    clock = Subquery(Scope.objects.filter(id=OuterRef("scope")).values("clock"))
    # In this order, a key's old value stops being live before its new one starts.
    for (is_live, was_live, status, contained), record_ids in sorted(alike.items()):
        times: dict[str, object] = {"live_until": now} if was_live else {}
        if is_live:
            times = {"live_from": Coalesce("live_from", now), "live_until": None}
        for ids in in_batches(record_ids):
            found = Record.objects.filter(id__in=ids)
            found.update(status=status, contained=contained, changed=clock, **times)
