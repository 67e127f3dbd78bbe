"""A log's sealed events, wherever they are now, and bundles of them."""

from collections.abc import Iterator

from audit import bundles, leaves, merkle
from audit.checkpoints import LogCheckpoint
from audit.errors import Invalid
from audit.hashes import StoredHashes
from audit.models import Event, Log, Segment
from audit.storage import Archive

_PER_QUERY = 2_000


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
