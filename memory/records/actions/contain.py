"""Holding records for an incident, and letting them go. Each step is all or nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Set
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from memory.documents.snapshots import in_batches
from memory.records import scopes
from memory.records.models import Containment, Embargo, Gap, Record, RecordStatus, Scope
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock, stop_writers
from memory.workspaces.prepared import insert

_FIELDS = ("scope", "key", "number", "status", "hold", "contained", "is_restored", "fingerprint")
_TIMES = ("created_at", "live_from", "live_until")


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
    for values in _values_of_keys(moved):
        statuses |= _statuses_together([records.get(each.id, each) for each in values])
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


def _statuses_together(values: list[Record]) -> dict[Record, str]:
    """Of one key's values that are, or could be, live, the current one alone is."""
    could_be = (RecordStatus.LIVE, RecordStatus.QUARANTINED)
    values = [
        each
        for each in values
        if each.live_from or (each.status in could_be and not each.is_held_for_itself)
    ]
    values.sort(key=lambda each: (each.live_from or each.created_at, each.number), reverse=True)
    rivals = (each for each in values if each.status in could_be and not each.contained)
    statuses: dict[Record, str] = dict.fromkeys(rivals, RecordStatus.SUPERSEDED)
    if current := _current(iter(values)):
        statuses[current] = RecordStatus.LIVE
    return statuses


def _current(newest_first: Iterator[Record]) -> Record | None:
    """The newest that no incident holds, unless the key had been given up."""
    is_vacant = False
    for value in newest_first:
        if value.contained:
            is_vacant |= bool(value.live_from) and value.status != RecordStatus.SUPERSEDED
            # A copy that an undo made stands in the place of its original.
            copies = (each for each in newest_first if each.fingerprint == value.fingerprint)
            while value.is_restored and (original := next(copies, None)):
                value = original
        elif value.status == RecordStatus.SUPERSEDED:
            return value if is_vacant else None
        else:
            return None if value.status == RecordStatus.RETRACTED else value
    return None


def _light(records: QuerySet[Record]) -> QuerySet[Record]:
    return records.only(*_FIELDS, *_TIMES)


def _loaded(ids: list[str]) -> Iterator[Record]:
    for some in in_batches(ids):
        yield from _light(Record.objects.filter(id__in=some))


def _values_of_keys(records: Iterable[Record]) -> Iterable[list[Record]]:
    keys = sorted({(each.scope_id, each.key) for each in records if each.key})
    values: dict[tuple[str, str], list[Record]] = {key: [] for key in keys}
    # Few at a time, as the query tries each of its keys in each of its scopes.
    for at in range(0, len(keys), 100):
        some = set(keys[at : at + 100])
        in_scopes, named = map(set, zip(*some, strict=True))
        found = Record.objects.exclude(key="").filter(scope__in=in_scopes, key__in=named)
        for each in _light(found):
            if (each.scope_id, each.key) in some:
                values[each.scope_id, each.key].append(each)
    return values.values()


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
