"""Moving old events out of the database. Their hashes stay, so they can still be proved."""

from datetime import datetime, timedelta
from itertools import takewhile
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from filelock import BaseFileLock, FileLock

from audit import leaves, merkle, sealer
from audit.errors import Invalid
from audit.hashes import StoredHashes
from audit.models import Event, Segment
from audit.storage import Archive

SEGMENT_EVENTS = 5_000


def archive(workspace_id: str) -> int:
    """Move the events that are past the configured age, and say how many."""
    before = timezone.now() - timedelta(days=settings.AUDIT_ARCHIVE_DAYS)
    sealer.seal(workspace_id)
    moved = 0
    with standing_still(workspace_id):
        while count := _move_segment(workspace_id, before):
            moved += count
    return moved


def archived(workspace_id: str) -> int:
    """How many events have moved. They are always the log's first."""
    return Segment.objects.filter(workspace=workspace_id).aggregate(end=Max("end"))["end"] or 0


def standing_still(workspace_id: str) -> BaseFileLock:
    """While this is held, none of the workspace's events moves."""
    return FileLock(Path(settings.DATA_FOLDER) / f"archive-{workspace_id}.lock")


def _move_segment(workspace_id: str, before: datetime) -> int:
    start = archived(workspace_id)
    events = Event.objects.filter(workspace=workspace_id, leaf__gte=start).order_by("leaf")
    rows = events.values(*leaves.COLUMNS)[:SEGMENT_EVENTS]
    lines = [leaves.encode(row) for row in takewhile(lambda row: row["at"] < before, rows)]
    if not lines:
        return 0
    end = start + len(lines)
    sealed = StoredHashes(workspace_id).fetch([merkle.stored_count(n) for n in range(start, end)])
    if sealed != [merkle.leaf_hash(line) for line in lines]:
        raise Invalid(f"Events {start:,} to {end - 1:,} are not as they were sealed, so they stay.")

    # After a restore the same numbers can be other events, which must not take this file's name.
    mark = merkle.leaf_hash(b"".join(sealed)).hex()[:16]
    name = f"{workspace_id}/{start:012}-{end - 1:012}-{mark}.jsonl.gz"
    store = Archive()
    store.write(name, lines)
    if store.read(name) != lines:
        raise Invalid(f"The archive's file {name} did not read back as it was written.")
    with transaction.atomic():
        Segment.objects.create(workspace=workspace_id, start=start, end=end, name=name)
        events.filter(leaf__lt=end).delete()
    return len(lines)
