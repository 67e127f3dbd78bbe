"""What a client with ``fallback`` does about an outage. These are steps, so it does no I/O.

The first call that fails cuts the client off, and from then on no call leaves. Only ``recover``,
which runs in the background, asks whether the server is back, and sends what has waited.
"""

import logging
import math
import random
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from mnemogate_client._calls import Json, deadline_after, read, request_for, segment, send
from mnemogate_client._outbox import Outbox, Write
from mnemogate_client._rules import KeptRules
from mnemogate_client._steps import Request, Steps
from mnemogate_client.errors import ApiError, MnemogateError, Unreachable, is_outage, refuses_key
from mnemogate_client.replies import Served

logger = logging.getLogger("mnemogate_client")

FALLBACK_ID = "fallback_"
FIRST_PAUSE = 0.25
LONGEST_PROBE_PAUSE = 5
LONGEST_WRITE_PAUSE = 30
#: A write that gets this many 500s, from a server that starts runs, would block the rest for good.
MOST_FAULTS = 5
#: Nobody waits for a queued write, so a large one gets longer with each attempt, up to this.
LONGEST_WRITE = 60
_RUNS_KEPT = 10_000
_POLL_SECONDS = 0.01
#: A server may answer a read and still fail to start a run, so the probe is a run.
_PROBE = "Is Mnemogate answering again?"
_TRUSTS = ("untrusted", "reported", "trusted")
_TRUST_OF = {"user": 1, "tool": 1, "agent": 1, "operator": 2}


@dataclass
class _Run:
    """What the server would know of a fallback run, and pass on to the records written in it."""

    subject: str | None
    trust: int = 2


class Fallback:
    def __init__(
        self, timeout: float, rules: KeptRules, outbox: Outbox, wake: Callable[[], None]
    ) -> None:
        self.timeout, self.rules, self.outbox = timeout, rules, outbox
        #: It has ``recover`` run, and cuts short a pause of that.
        self._wake = wake
        #: Why the client is cut off, if it is.
        self.outage = ""
        self._failed_probes = self._known_drops = 0
        self._next_probe = self._next_write = 0.0
        self._runs: OrderedDict[str, _Run] = OrderedDict()
        self._lock = threading.Lock()

    @property
    def has_work(self) -> bool:
        return not self.outbox.is_closed and bool(self.outage or self.outbox)

    def after_fork(self) -> None:
        self._lock, self.rules.lock = threading.Lock(), threading.Lock()
        self.outbox.start_afresh()
        self._known_drops = 0

    def send(self, request: Request, retries: int) -> Steps[Json]:
        """Every kind of outage is raised as ``Unreachable``."""
        if self.outage:
            self._wake()
            raise Unreachable(f"Mnemogate is out of reach, so this was not sent. {self.outage}")
        try:
            return (yield from send(request, retries, lambda: bool(self.outage)))
        except MnemogateError as error:
            if refuses_key(error):
                self.rules.forget()
            if not is_outage(error):
                raise
            self._cut_off(error)
            self._wake()
            if isinstance(error, Unreachable):
                raise
            raise Unreachable(_why(error)) from error

    def start_run(self, body: Json, retries: int) -> Steps[Served]:
        request, asked_at = self._request("runs", body), time.monotonic()
        has_rules = self.rules.get("system") is not None
        try:
            reply = yield from self.send(request, 0 if has_rules else retries)
        except Unreachable as error:
            if (system := self.rules.get("system")) is None:
                raise Unreachable(f"{error} There are no recent rules to fall back on.") from error
            id = f"{FALLBACK_ID}{uuid4().hex}"
            with self._lock:
                self._runs[id] = _Run(body["subject"])
                if len(self._runs) > _RUNS_KEPT:
                    self._runs.popitem(last=False)
            return Served(id, system, "", [], [], dict(body["metadata"] or {}), is_fallback=True)
        return self._keep_rules(reply, body["subject"], asked_at)

    def read_rules(
        self, send: Callable[[Request, int], Steps[Json]], query: str, deadline: float
    ) -> Steps[None]:
        """By a run of the client's own, which it ends at once."""
        asked_at = time.monotonic()
        reply = yield from send(request_for("runs", {"query": query}, deadline=deadline), 0)
        run = self._keep_rules(reply, None, asked_at)
        yield from send(request_for(f"runs/{segment(run.id)}/end", {}, deadline=deadline), 0)

    def write(self, write: Write) -> Steps[Json]:
        """The server's reply, or one like it which says that the write is queued or dropped."""
        for record in write.records:
            # From the first attempt, since a retry must have the very same body.
            record["occurred_at"] = record.get("occurred_at") or datetime.now(UTC).isoformat()
        if write.path.startswith(f"runs/{FALLBACK_ID}") or not self._detach(write):
            return self.outbox.turn_away(write, "no-run")
        if not (self.outage or self.outbox or self.outbox.is_closed):
            if not self.outbox.name_parents(write):
                return self.outbox.turn_away(write, "no-parent")
            with suppress(Unreachable):
                return (yield from self.send(self._request(write.path, write.body, write.key), 0))
            write.may_have_arrived = True
        results = self.outbox.add(write)
        self._wake()
        return results

    def after_items(self, subject: str | None, deadline: float) -> Steps[None]:
        """An item must not be read as it was before a change that is still queued."""
        queued = (each for each in self.outbox.waiting() if each.kind == "items")
        if theirs := [each for each in queued if each.body.get("subject") in (subject, None)]:
            while not self.outage and not self.outbox.is_settled(theirs[-1]):
                if time.monotonic() >= deadline:
                    raise Unreachable("Changes to these items are still on their way to Mnemogate.")
                self._wake()
                yield _POLL_SECONDS

    def flush(self, seconds: float, *, is_patient: bool = True) -> Steps[bool]:
        """Unless it ``is_patient``, it gives up as soon as the server is seen to be still away."""
        deadline, failed = deadline_after(seconds), self._failed_probes
        self._next_probe = self._next_write = 0
        last = self.outbox.waiting()[-1:]
        while last and not self.outbox.is_settled(last[0]):
            if time.monotonic() >= deadline or (self._failed_probes > failed and not is_patient):
                return False
            self._wake()
            yield _POLL_SECONDS
        # The background may have dropped one before this was called.
        known, self._known_drops = self._known_drops, self.outbox.dropped
        return known == self._known_drops

    def last_flush(self) -> Steps[bool]:
        return self.flush(self.timeout, is_patient=False)

    def recover(self) -> Steps[None]:
        """Until the server is back and nothing waits. Its pauses may be cut short at any time."""
        pause = FIRST_PAUSE
        while self.has_work:
            self.outbox.drop_old()
            if (
                wait := (self._next_probe if self.outage else self._next_write) - time.monotonic()
            ) > 0:
                yield wait
            elif self.outage:
                yield from self._probe(pause)
                pause = min(pause * 2, LONGEST_PROBE_PAUSE) if self.outage else FIRST_PAUSE
            elif write := self.outbox.first():
                yield from self._deliver(write)

    def _probe(self, pause: float) -> Steps[None]:
        try:
            yield from self.read_rules(send, _PROBE, deadline_after(self.timeout))
        except MnemogateError as error:
            if refuses_key(error):
                self.rules.forget()
            elif is_outage(error) or not isinstance(error, ApiError):
                self._failed_probes += 1
                self._next_probe = time.monotonic() + _pause_after(error, pause)
                self._next_write = 0
                return
        # A refusal is an answer too, and the next call must hear it.
        self.outage = ""
        logger.warning("Mnemogate answers again. Writes to send: %d.", len(self.outbox))

    def _deliver(self, write: Write) -> Steps[None]:
        if not self.outbox.name_parents(write):
            self.outbox.drop(write, "no-parent")
            return
        growth = 2 ** min(write.attempts, 10)
        request = request_for(write.path, write.body, key=write.key)
        request = replace(
            request,
            # By this the server refuses what is about someone whom it has erased meanwhile.
            headers=request.headers | {"Mnemogate-Waited": str(math.ceil(write.waited))},
            deadline=deadline_after(max(self.timeout, min(self.timeout * growth, LONGEST_WRITE))),
        )
        was_in_doubt, write.may_have_arrived = write.may_have_arrived, True
        write.attempts += 1
        try:
            reply = yield from send(request, 0)
        except MnemogateError as error:
            self._not_delivered(write, error, was_in_doubt)
            if self.outbox.first() is write:
                pause = min(FIRST_PAUSE * growth, LONGEST_WRITE_PAUSE)
                self._next_write = time.monotonic() + _pause_after(error, pause)
        else:
            self.outbox.delivered(write, reply)

    def _not_delivered(self, write: Write, error: MnemogateError, was_in_doubt: bool) -> None:
        code = getattr(error, "code", "")
        if refuses_key(error):
            self.rules.forget()
        if write.kind == "end" and code == "ended":
            self.outbox.delivered(write, {})
        elif not is_outage(error):
            write.may_have_arrived = was_in_doubt
            self.outbox.drop(write, "refused", error)
        elif code == "server-error" and write.faults + 1 >= MOST_FAULTS:
            self.outbox.drop(write, "failed", error)
        elif code != "rate-limited":
            write.faults += code == "server-error"
            self._cut_off(error)

    def _cut_off(self, error: MnemogateError) -> None:
        if not self.outage:
            self._next_probe = time.monotonic() + _pause_after(error, 0)
            self.outage = _why(error)
            logger.warning("%s Falling back until it answers.", self.outage)

    def _request(self, path: str, body: Json, key: str = "") -> Request:
        return request_for(path, body, key=key, deadline=deadline_after(self.timeout))

    def _keep_rules(self, reply: Json, subject: str | None, asked_at: float) -> Served:
        run = read(Served, reply)
        if "rules" in reply:
            rules = run.system if reply["rules"] is None else reply["rules"]
        # Release 0.1.0 does not say. Only a core block can be a subject's, and 0 is a candidate.
        elif all(
            each.version and (subject is None or each.kind != "core") for each in run.documents
        ):
            rules = run.system
        else:
            # What is everyone's comes first. If that has changed, what we hold may be revoked.
            if not run.system.startswith(self.rules.get("system") or ""):
                self.rules.keep("system", None, asked_at)
            return run
        is_all_shared = rules == run.system
        shared = (e for e in run.documents if e.version and (is_all_shared or e.kind != "core"))
        self.rules.learn("system", rules, shared, asked_at)
        return run

    def _detach(self, write: Write) -> bool:
        """Give records the subject and trust of their fallback run, in place of its id."""
        for record in write.records:
            if not is_fallback(record.get("run")):
                continue
            if (run := self._runs.get(record["run"])) is None:
                return False
            if run.subject is not None:
                if record.get("subject") not in (None, run.subject):
                    raise MnemogateError("A record and its run must be about the same subject.")
                record["subject"] = run.subject
            del record["run"]
            own = _TRUST_OF.get(str(record.get("source")), 0)
            if run.trust < own:
                record["max_trust"] = _TRUSTS[run.trust]
            # The trust of what it derives from is known only to the server.
            run.trust = 0 if record.get("derived_from") else min(run.trust, own)
        return True


def is_fallback(run: Any) -> bool:
    return isinstance(run, str) and run.startswith(FALLBACK_ID)


def _why(error: MnemogateError) -> str:
    if not isinstance(error, ApiError):
        return str(error)
    return f"Mnemogate is not serving ({error.status} {error.code or 'from a proxy'})."


def _pause_after(error: MnemogateError, usual: float) -> float:
    asked = error.retry_after if isinstance(error, ApiError) else None
    return max(min(asked or 0, LONGEST_WRITE_PAUSE), usual * random.uniform(0.75, 1.25))
