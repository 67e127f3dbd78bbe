"""Sealed events sorted by document, in a nameless temporary file so that memory stays flat.

Events hold only ids and digests, so the file is no copy of anybody's data.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple


class Step(NamedTuple):
    name: str
    data: dict[str, Any]


class Histories:
    def __init__(self) -> None:
        self._file = sqlite3.connect("")
        self._file.executescript(
            "CREATE TABLE steps (target TEXT, name TEXT, data TEXT);"
            "CREATE INDEX by_target ON steps (target);"
            "CREATE TABLE documents (id TEXT PRIMARY KEY) WITHOUT ROWID;"
        )

    def add(self, target: str, step: Step) -> None:
        row = (target, step.name, json.dumps(step.data))
        self._file.execute("INSERT INTO steps VALUES (?, ?, ?)", row)

    def of(self, target: str) -> list[Step]:
        query = "SELECT name, data FROM steps WHERE target = ? ORDER BY rowid"
        return [Step(name, json.loads(data)) for name, data in self._file.execute(query, [target])]

    def note_documents(self, ids: Iterable[str]) -> None:
        self._file.executemany("INSERT OR IGNORE INTO documents VALUES (?)", zip(ids))

    def documents(self) -> Iterator[str]:
        return (each for (each,) in self._file.execute("SELECT id FROM documents"))

    def close(self) -> None:
        self._file.close()
