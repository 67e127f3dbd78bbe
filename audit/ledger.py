"""What a restored backup must not undo: erasures, redactions, restrictions and revocations.

It is a file outside the database, of ids, spans and keyed digests. An entry is written before its
change commits, so after a crash it may ask for too much, but never for too little.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone
from filelock import FileLock

_held_back: ContextVar[list[dict[str, object]] | None] = ContextVar("held_back", default=None)


def append(kind: str, workspace_id: str, **data: object) -> None:
    entry = {"kind": kind, "workspace": workspace_id, "at": timezone.now().isoformat()} | data
    if (waiting := _held_back.get()) is None:
        _write(entry)
    else:
        waiting.append(entry)


@contextmanager
def held_back() -> Iterator[list[dict[str, object]]]:
    """Write the entries as the block ends, unless it raises or empties the list.

    For inside a transaction that is often rolled back, whose entries a restore would carry out.
    """
    waiting: list[dict[str, object]] = []
    token = _held_back.set(waiting)
    try:
        yield waiting
    finally:
        _held_back.reset(token)
    for entry in waiting:
        _write(entry)


def _write(entry: dict[str, object]) -> None:
    path = _path()
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with FileLock(path.with_suffix(".lock")), path.open("a", encoding="ascii") as file:
        # Starting a new line leaves one that a crash tore on its own.
        file.write(f"\n{json.dumps(entry)}")
        file.flush()
        os.fsync(file.fileno())


def entries() -> Iterator[dict[str, Any]]:
    """The oldest first. A torn entry's change never committed, so it is passed over."""
    with suppress(FileNotFoundError), _path().open(encoding="ascii", errors="replace") as file:
        for line in file:
            try:
                entry = json.loads(line)
            except ValueError:
                continue
            yield entry


def _path() -> Path:
    return Path(settings.DATA_FOLDER) / "ledger" / "ledger.jsonl"
