"""A log's sealed events, wherever they are now, and bundles of them."""

import json
import re
from collections.abc import Collection, Iterator
from datetime import date, datetime

from audit import bundles, leaves, merkle
from audit.checkpoints import LogCheckpoint
from audit.errors import Invalid
from audit.hashes import StoredHashes
from audit.models import Event, Log, Segment
from audit.storage import Archive

_PER_QUERY = 2_000
#: A leaf's keys are sorted, so its day and name can be told without parsing it.
_DAY_AND_NAME = re.compile(rb'\{"actor":"[^"]*","at":"([0-9-]{10})T.*"name":"([^"]*)","target":')


def sealed(workspace_id: str, start: int, end: int) -> Iterator[bytes | None]:
    """Each leaf's bytes in order, or None for one that is missing. Memory stays flat."""
    events = Event.objects.filter(workspace=workspace_id)
    segments = Segment.objects.filter(workspace=workspace_id).order_by("end")
    store = None
    while start < end:
        stop = min(start + _PER_QUERY, end)
        # Rows first: those that are archived in between are then found in their segment.
        rows = events.filter(leaf__gte=start, leaf__lt=stop).values(*leaves.COLUMNS)
        found = {row["leaf"]: leaves.encode(row) for row in rows}
        if segment := segments.filter(end__gt=start).first():
            store = store or Archive()
            found = dict(enumerate(store.read(segment.name), segment.start))
            if len(found) > segment.end - segment.start:
                raise Invalid(f"The archive's file {segment.name} holds events never sealed.")
            stop = min(segment.end, end)
        yield from map(found.get, range(start, stop))
        start = stop


def segments(workspace_id: str, *, before_leaf: int | None = None) -> Iterator[Segment]:
    """The archive's files, newest first."""
    found = Segment.objects.filter(workspace=workspace_id).order_by("-end")
    rest = found if before_leaf is None else found.filter(start__lt=before_leaf)
    while batch := list(rest[:_PER_QUERY]):
        yield from batch
        rest = found.filter(end__lte=batch[-1].start)


class SegmentReader:
    """Turns the archive's files back into events, which are unsaved and have no id."""

    def __init__(
        self, *, since: date | None = None, until: date | None = None, names: Collection[str] = ()
    ) -> None:
        self._since = (since or date.min).isoformat().encode()
        self._until = (until or date.max).isoformat().encode()
        self._names = {name.encode() for name in names}
        self._store: Archive | None = None
        #: The day of the first event in the file that was last read.
        self.reached: date | None = None

    def events(self, segment: Segment) -> list[Event]:
        """Those of the days and names asked for, newest first."""
        self._store = self._store or Archive()
        lines = self._store.read(segment.name)
        try:
            if len(lines) != segment.end - segment.start:
                raise ValueError("It holds more or fewer events than were archived.")
            found = [_event(line) for line in reversed(lines) if self._wants(line)]
            self.reached = _event(lines[0]).at.date()
        except (ValueError, TypeError, KeyError) as error:
            raise Invalid(f"The archive's file {segment.name} is damaged.") from error
        return found

    def _wants(self, line: bytes) -> bool:
        if (parts := _DAY_AND_NAME.match(line)) is None:
            raise ValueError("This is not a leaf.")
        day, name = parts.groups()
        return self._since <= day <= self._until and (not self._names or name in self._names)


def _event(line: bytes) -> Event:
    row = json.loads(line)
    return Event(**row | {"id": None, "at": datetime.fromisoformat(row["at"])})


def latest_note(workspace_id: str) -> str:
    log = Log.objects.filter(workspace=workspace_id).first()
    if log is None or not log.checkpoint:
        raise Invalid("No event has been sealed yet.")
    return log.checkpoint


def bundle(workspace_id: str, note: str) -> Iterator[bytes]:
    """The lines of a bundle of all that this checkpoint signs."""
    yield bundles.header(note)
    for line in sealed(workspace_id, 0, LogCheckpoint.unverified(note).size):
        if line is not None:
            yield line + b"\n"


def proof_bundle(workspace_id: str, note: str, leaf: int) -> list[bytes]:
    """The lines of a bundle that proves one event, and shows no other."""
    size = LogCheckpoint.unverified(note).size
    proof = merkle.inclusion_proof(leaf, size, StoredHashes(workspace_id).fetch)
    (line,) = sealed(workspace_id, leaf, leaf + 1)
    if line is None:
        raise Invalid(f"Event {leaf:,} has been removed.")
    return [bundles.proof_header(note, leaf, proof), line + b"\n"]
