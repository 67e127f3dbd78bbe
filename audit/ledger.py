"""What a restored backup must not undo: erasures, redactions, restrictions and revocations.

It is a file outside the database, of ids, spans and keyed digests. An entry is written before its
change commits, so after a crash it may ask for too much, but never for too little.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone
from filelock import FileLock


def append(kind: str, workspace_id: str, **data: object) -> None:
    entry = {"kind": kind, "workspace": workspace_id, "at": timezone.now().isoformat()} | data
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
