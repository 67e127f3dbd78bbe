"""Writes that wait for the server, in order and in memory. None leaves unsent and unreported."""

import json
import logging
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal
from uuid import uuid4

from mnemogate_client._calls import Json, as_json
from mnemogate_client.errors import MnemogateError
from mnemogate_client.replies import Written

logger = logging.getLogger("mnemogate_client")

Kind = Literal["record", "records", "items", "identifiers", "outcome", "end"]
Reason = Literal["full", "refused", "failed", "too-old", "closed", "no-run", "no-parent"]

QUEUED_ID = "queued_"
MOST_BYTES = 64 * 1024 * 1024
#: The server knows an Idempotency-Key for 24 hours. After that, a write could be made twice.
LONGEST_WAIT = 23 * 3600
_IDS_KEPT = 50_000
_WHY: dict[Reason, str] = {
    "full": "the buffer is full",
    "refused": "the server refused it",
    "failed": "the server fails on it",
    "too-old": "it has waited for too long",
    "closed": "the client was closed first",
    "no-run": "the server never saw its fallback run",
    "no-parent": "it derives from a record that was not delivered",
}


@dataclass(frozen=True)
class Dropped:
    """A write that will not be sent. ``body`` may hold personal data, so ``repr`` leaves it out."""

    kind: Kind
    reason: Reason
    #: ``client.request(path, body)`` would send it.
    path: str
    body: dict[str, Any] = field(repr=False)
    #: The ids that its results had.
    ids: list[str]
    #: It was sent, and no answer came.
    may_have_arrived: bool
    error: MnemogateError | None = field(repr=False)


class Write:
    def __init__(self, kind: Kind, path: str, body: Json, results: int = 1) -> None:
        content = as_json(body)
        # A copy, which the caller cannot change while it waits.
        self.body: Json = json.loads(content)
        self.kind, self.path, self.size = kind, path, len(content)
        self.key, self.made_at = str(uuid4()), time.time()
        self.ids = [f"{QUEUED_ID}{uuid4().hex}" for _ in range(results)]
        self.may_have_arrived = False
        self.attempts = self.faults = 0

    @property
    def records(self) -> list[Json]:
        return [self.body] if self.kind == "record" else self.body.get("records", [])

    @property
    def waited(self) -> float:
        return max(0, time.time() - self.made_at)

    def results(self, status: str) -> Json:
        """In the form of the server's reply."""
        results = [{"id": each, "status": status} for each in self.ids]
        is_list = self.kind in ("records", "items")
        return {"results": results, "next": None} if is_list else results[0]


class Outbox:
    def __init__(self, most: int, on_dropped: Callable[[Dropped], object] | None) -> None:
        self._most, self._on_dropped = most, on_dropped
        #: For a queued record that has been delivered, its id on the server.
        self._ids: OrderedDict[str, str] = OrderedDict()
        self.start_afresh()

    def start_afresh(self) -> None:
        """After a fork, what waits is the parent's to send."""
        self._lock = threading.RLock()
        self._waiting: deque[Write] = deque()
        self._reporting: list[Write] = []
        self._bytes = self.dropped = 0
        self.is_closed = False

    def __len__(self) -> int:
        return len(self._waiting)

    def waiting(self) -> list[Write]:
        with self._lock:
            return list(self._waiting)

    def first(self) -> Write | None:
        with self._lock:
            return self._waiting[0] if self._waiting else None

    def add(self, write: Write) -> Json:
        with self._lock:
            has_room = len(self) < self._most and self._bytes + write.size <= MOST_BYTES
            if has_room and not self.is_closed:
                self._waiting.append(write)
                self._bytes += write.size
                return write.results(Written.QUEUED)
        return self.turn_away(write, "closed" if self.is_closed else "full")

    def turn_away(self, write: Write, reason: Reason, error: MnemogateError | None = None) -> Json:
        # The server's own words may quote the write, so only its code is logged.
        logger.error(
            "A write to Mnemogate was dropped (%s), as %s%s.%s",
            write.kind,
            _WHY[reason],
            f" ({code})" if (code := getattr(error, "code", "")) else "",
            " An earlier attempt may have arrived." if write.may_have_arrived else "",
        )
        dropped = Dropped(
            write.kind, reason, write.path, write.body, write.ids, write.may_have_arrived, error
        )
        try:
            if self._on_dropped:
                self._on_dropped(dropped)
        except Exception as failure:
            logger.error("on_dropped raised %s.", type(failure).__name__)
        return write.results(Written.DROPPED)

    def delivered(self, write: Write, reply: Json) -> None:
        with self._lock:
            for ours, theirs in zip(write.ids, reply.get("results", [reply]), strict=False):
                if write.kind != "end" and isinstance(theirs, dict) and theirs.get("id"):
                    self._ids[ours] = theirs["id"]
            while len(self._ids) > _IDS_KEPT:
                self._ids.popitem(last=False)
            self._take(write)

    def drop(self, write: Write, reason: Reason, error: MnemogateError | None = None) -> None:
        with self._lock:
            if write not in self._waiting:
                return
            self.dropped += 1
            self._take(write)
            self._reporting.append(write)
        try:
            self.turn_away(write, reason, error)
        finally:
            self._reporting.remove(write)

    def is_settled(self, write: Write) -> bool:
        """It has been delivered, or else dropped and reported."""
        with self._lock:
            return write not in self._waiting and write not in self._reporting

    def drop_old(self) -> None:
        while (write := self.first()) and write.waited > LONGEST_WAIT:
            self.drop(write, "too-old")

    def close(self) -> None:
        with self._lock:
            self.is_closed = True
        for write in self.waiting():
            self.drop(write, "closed")

    def id_of(self, id: str) -> str | None:
        """On the server. None for a queued record that has not got there."""
        return self._ids.get(id) if str(id).startswith(QUEUED_ID) else id

    def name_parents(self, write: Write) -> bool:
        """Put the server's ids in ``derived_from``. False if one of them has none."""
        for record in write.records:
            if isinstance(named := record.get("derived_from"), list):
                found = [self.id_of(each) for each in named]
                if any(ours and not theirs for ours, theirs in zip(named, found, strict=True)):
                    return False
                record["derived_from"] = found
        return True

    def _take(self, write: Write) -> None:
        if write in self._waiting:
            self._waiting.remove(write)
            self._bytes -= write.size
