"""The log from its oldest event on, for a program that must miss none.

It goes by leaf. Ids do not commit in order, so a reader who went by them could pass a late one.
"""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import islice
from typing import NamedTuple

from audit import merkle, read_log, sealer
from audit.checkpoints import LogCheckpoint
from audit.errors import Invalid as BrokenLog
from audit.hashes import StoredHashes
from audit.models import Event, Log, Segment
from governance.compliance.activity.conditions import Condition, between
from memory.errors import Conflict, Invalid

#: One page reads at most this many of the archive's files.
MOST_FILES = 10
#: How many leaves have been passed, and the hash of the last, which a restore may have replaced.
_CURSOR = re.compile(r"0|([1-9][0-9]{0,14})-([0-9a-f]{24})")


class Page(NamedTuple):
    #: By the ids that the API gives them.
    events: dict[str, Event]
    cursor: str
    has_more: bool


def page(
    workspace_id: str,
    wanted: Condition,
    *,
    limit: int,
    cursor: str = "0",
    since: datetime | None = None,
    until: datetime | None = None,
) -> Page:
    if (place := _CURSOR.fullmatch(cursor)) is None:
        raise Invalid("The cursor is not one that this route gave.")
    start, fault = int(place[1] or 0), _seal(workspace_id)
    try:
        size = _size(workspace_id)
        if start > size or (start and _marks(workspace_id, [start - 1]) != [place[2]]):
            raise Conflict(
                "This cursor is not in the log, as after the restore of an older backup. Start "
                "again without it, and skip the ids that you have.",
                code="cursor-lost",
            )
        if fault and start == size:
            raise fault
        found, end = _read(workspace_id, wanted, range(start, size), limit, since, until)
        *marks, last = (
            _marks(workspace_id, [*(e.leaf or 0 for e in found), end - 1]) if end else [""]
        )
    except BrokenLog as broken:
        raise Conflict(
            f"The log cannot be read from here on. {broken}", code="broken-log"
        ) from None
    events = {f"evt_{mark}": event for mark, event in zip(marks, found, strict=True)}
    return Page(events, f"{end}-{last}" if end else "0", end < size or fault is not None)


def _seal(workspace_id: str) -> BrokenLog | None:
    """So that whoever has just made a change finds its event."""
    try:
        if Event.objects.filter(workspace=workspace_id, leaf=None).exists():
            sealer.seal(workspace_id)
    except BrokenLog as fault:
        return fault
    return None


def _size(workspace_id: str) -> int:
    log = Log.objects.filter(workspace=workspace_id).first()
    return LogCheckpoint.unverified(log.checkpoint).size if log and log.checkpoint else 0


def _marks(workspace_id: str, leaves: Sequence[int]) -> list[str]:
    hashes = StoredHashes(workspace_id).fetch([merkle.stored_count(leaf) for leaf in leaves])
    return [each.hex()[:24] for each in hashes]


def _read(
    workspace_id: str,
    wanted: Condition,
    leaves: range,
    limit: int,
    since: datetime | None,
    until: datetime | None,
) -> tuple[list[Event], int]:
    """Up to ``limit`` events, and the first leaf that is still to be read."""
    wanted &= between(since, until)
    rows = Event.objects.filter(
        wanted.q, workspace=workspace_id, leaf__gte=leaves.start, leaf__lt=leaves.stop
    )
    # Rows first: those that are archived in between are then found in their file.
    live = list(rows.order_by("leaf")[: limit + 1])
    files = Segment.objects.filter(workspace=workspace_id, end__gt=leaves.start).order_by("end")
    days = (moment.astimezone(UTC).date() if moment else None for moment in (since, until))
    reader = read_log.SegmentReader(since=next(days), until=next(days))
    found: list[Event] = []
    reached = leaves.start
    for count, segment in enumerate(files[: MOST_FILES + 1]):
        if count == MOST_FILES:
            return found, min(reached, leaves.stop)
        events = (e for e in reversed(reader.events(segment)) if (e.leaf or 0) in leaves)
        found += islice(filter(wanted.holds, events), limit + 1)
        if len(found) > limit:
            break
        reached = segment.end
    else:
        # One that is in both was read from its file, with all that come before it.
        found += (each for each in live if (each.leaf or 0) >= reached)
    return (found[:limit], found[limit].leaf or 0) if len(found) > limit else (found, leaves.stop)
