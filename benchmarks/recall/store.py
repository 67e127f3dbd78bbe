"""Mnemogate as a memory store: one agent with default settings, over the HTTP API."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from dateutil.parser import parse

from benchmarks.harness import Wire, connect
from benchmarks.recall.locomo import TOP, Question, Turn
from memory.limits import BATCH_RECORDS
from memory.text.embeddings import DEFAULT
from tests.support.installation import ON_SERVICES, Installation, wait_for
from tests.support.team import Json, Team

SQLITE, POSTGRESQL = "SQLite", "PostgreSQL"
DATABASES = (SQLITE, POSTGRESQL) if ON_SERVICES else (SQLITE,)

_POLL_SECONDS = 0.02
_PATIENCE_SECONDS = 600


class Answer(NamedTuple):
    seconds: float
    #: The ids of the turns that were found.
    found: list[str]


class Store:
    def __init__(self, server: Installation) -> None:
        self.server = server
        self.agent = Team(server).agent()
        self.wire = Wire(self.agent)
        self.database = connect(server)
        self._last_used = time.monotonic()

    def write_singly(self, turns: Sequence[Turn]) -> float:
        return sum(self._post("/records", _record(turn))[0] for turn in turns)

    def write_in_batches(self, turns: Sequence[Turn]) -> float:
        batches = (turns[at : at + BATCH_RECORDS] for at in range(0, len(turns), BATCH_RECORDS))
        bodies = ({"records": [*map(_record, batch)]} for batch in batches)
        return sum(self._post("/records/batch", body)[0] for body in bodies)

    def write_facts(self, subject: str, dates: Mapping[str, str]) -> None:
        about = {"kind": "fact", "subject": subject, "source": "user"}
        facts = [about | {"text": text, "occurred_at": date} for text, date in dates.items()]
        self._post("/records/batch", {"records": facts})

    def wait_until_embedded(self) -> float:
        began = time.perf_counter()
        wait_for(self._is_embedded, "the vectors", _PATIENCE_SECONDS, _POLL_SECONDS)
        return time.perf_counter() - began

    def search(self, question: Question) -> Answer:
        body = {"query": question.text, "subject": question.subject, "limit": TOP}
        seconds, reply = self._post("/records/search", body)
        return Answer(seconds, [hit["metadata"]["turn"] for hit in json.loads(reply)["results"]])

    def texts_found(self, subject: str, query: str) -> list[str]:
        _, reply = self._post("/records/search", {"query": query, "subject": subject})
        return [hit["text"] for hit in json.loads(reply)["results"]]

    def _is_embedded(self) -> bool:
        lacking = "SELECT 1 FROM records_record WHERE embedder = '' LIMIT 1"
        return not self.database.execute(lacking).fetchall()

    def _post(self, path: str, body: Json) -> tuple[float, bytes]:
        # The server hangs up on a connection that has been idle through a peer's turn.
        if time.monotonic() - self._last_used > 5:
            self.wire.connection.close()
        began = time.perf_counter()
        reply = self.wire.call(f"/api/v1{path}", body)
        self._last_used = time.monotonic()
        return time.perf_counter() - began, reply


@contextmanager
def running_store(database: str, *, with_model: bool = True) -> Iterator[Store]:
    environment = {"MNEMOGATE_EMBEDDER": DEFAULT if with_model else "none"}
    if database == SQLITE:
        environment |= {"DATABASE_URL": "", "REDIS_URL": ""}
    with TemporaryDirectory() as folder, Installation(Path(folder), **environment) as server:
        server.start_server()
        if database == POSTGRESQL:
            server.start_worker()
        store = Store(server)
        if with_model:
            wait_for(lambda: store.agent.read("/status")["embedder"], "the embedder to load")
        yield store


def _record(turn: Turn) -> Json:
    return {
        "kind": "episode",
        "text": turn.text,
        "subject": turn.subject,
        "thread": turn.thread,
        "source": "user",
        "metadata": {"turn": turn.id},
    } | ({"occurred_at": parse(turn.date).isoformat()} if turn.date else {})
