"""Keeping an incident's items up to date. They hold no memory, and can be found again."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from governance.incidents.matching import matches
from governance.incidents.models import Incident, Item, Status, Type, Why
from governance.incidents.reach import Link, is_included, reach
from governance.proposals.models import Proposal
from memory import limits
from memory.documents.models import Entry, new_stamp
from memory.documents.snapshots import in_batches
from memory.records.models import Containment, Record
from memory.runs.models import Checkpoint, Run
from memory.workspaces.prepared import insert

#: A record is dated before its transaction commits, and by another server's clock.
_OVERLAP = timedelta(minutes=5)
#: For each type: its rows, and the fields that say whose each is, and when it came to be.
_ROWS: dict[Type, tuple[QuerySet[Any], str, str]] = {
    Type.RECORD: (Record.objects.all(), "scope__subject", "created_at"),
    Type.RUN: (Run.objects.all(), "subject", "created_at"),
    Type.CHECKPOINT: (Checkpoint.objects.all(), "run__subject", "created_at"),
    Type.PROPOSAL: (Proposal.objects.all(), "subject", "created_at"),
    Type.ENTRY: (Entry.objects.all(), "document__subject", "revisions__version__created_at"),
}


class Difference(NamedTuple):
    """How the stored items differ from those that there should be."""

    new: list[Item]
    stale: list[str]
    searched_at: datetime | None


def refresh(incident: Incident) -> None:
    """For those who look at it. Once contained, it grows only by what it holds."""
    if incident.status in (Status.OPEN, Status.CONTAINED):
        store(incident, search(incident, matches_too=incident.status == Status.OPEN))


def search(incident: Incident, *, matches_too: bool) -> Difference:
    began, is_new = timezone.now(), incident._state.adding
    rows = () if is_new else incident.items.values_list("key", "why", "via", "included")
    stored = {key: (Link(key, why, via), included) for key, why, via, included in rows}
    known = [link for link, _ in stored.values() if link.via or link.key != incident.entry]
    known += [Link(incident.run, Why.MATCHES)] if incident.run else []
    if matches_too:
        found = matches(incident, incident.searched_at and incident.searched_at - _OVERLAP)
        found = islice(found, limits.INCIDENT_ITEMS + 1 if is_new else None)
        known += (Link(key, Why.MATCHES) for key in found)
    held = Containment.objects.filter(incident=incident.id).values_list("record", flat=True)
    known += (Link(key, Why.LATER) for key in held if key not in stored)

    links = reach(
        incident.workspace_id,
        known,
        incident.choices,
        with_writers=incident.writers,
        is_bounded=is_new,
    )
    if incident.entry:
        # Last, so that it is shown with the way that leads to it, if there is one.
        links.setdefault(incident.entry, Link(incident.entry, Why.MATCHES))
    wanted = {key: (link, is_included(link, incident.choices)) for key, link in links.items()}
    new = [
        Item(incident=incident, type=Type.of(key), included=included, **link._asdict())
        for key, (link, included) in wanted.items()
        if stored.get(key) != (link, included)
    ]
    _describe(incident, new, stored)
    stale = [key for key, was in stored.items() if wanted.get(key) != was]
    return Difference(new, stale, began if matches_too else incident.searched_at)


def store(incident: Incident, difference: Difference) -> None:
    """Unless the incident has changed since it was read: whoever changed it searches again."""
    stamp = new_stamp() if difference.new or difference.stale else incident.stamp
    with transaction.atomic():
        unchanged = Incident.objects.filter(id=incident.id, stamp=incident.stamp)
        if unchanged.update(stamp=stamp, searched_at=difference.searched_at):
            incident.stamp, incident.searched_at = stamp, difference.searched_at
            for keys in in_batches(difference.stale):
                incident.items.filter(key__in=keys).delete()
            insert(difference.new)


def unheld_matches(incident: Incident) -> int:
    """How many records have come to match a contained incident, and are served all the same."""
    if incident.status != Status.CONTAINED or not incident.searched_at:
        return 0
    late = set(matches(incident, incident.searched_at - _OVERLAP))
    known = (incident.items.filter(key__in=keys).count() for keys in in_batches(list(late)))
    return len(late) - sum(known)


def _describe(incident: Incident, items: list[Item], stored: Mapping[str, object]) -> None:
    """An item whose row is gone keeps what was known of it."""
    kept = [each.key for each in items if each.key in stored]
    facts = dict(_facts(incident.items.all(), "key", "subject", "at", kept)) if kept else {}
    for kind, (rows, subject, at) in _ROWS.items():
        facts |= _facts(rows, "id", subject, at, (each.key for each in items if each.type == kind))
    through = (each.via for each in items if each.type == Type.ENTRY)
    applied = dict(_facts(Proposal.objects.all(), "id", "subject", "status_since", through))
    for item in items:
        item.subject, item.at = applied.get(item.via) or facts.get(item.key, ("", None))


def _facts(
    rows: QuerySet[Any], key: str, subject: str, at: str, keys: Iterable[str]
) -> Iterator[tuple[str, tuple[str, datetime | None]]]:
    for some in in_batches(list(keys)):
        found = rows.filter(**{f"{key}__in": some}).values_list(key, subject, at)
        yield from ((each, (whose or "", when)) for each, whose, when in found)
