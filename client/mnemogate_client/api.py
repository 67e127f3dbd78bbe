"""The operations that ``Client`` and ``AsyncClient`` share. None of them decides a proposal."""

import time
from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, TypeVar, Unpack

from mnemogate_client._calls import Calls, Json, deadline_after, read, results_in, segment
from mnemogate_client._fallback import Fallback, is_fallback
from mnemogate_client._outbox import Kind, Write
from mnemogate_client._steps import Request, Steps, operation
from mnemogate_client.arguments import (
    DocumentKind,
    Draft,
    ItemChange,
    NewRecord,
    OutcomeSource,
    Part,
    RecordFields,
    RecordFilters,
    RecordKind,
    SearchLimits,
    Source,
    Trust,
)
from mnemogate_client.errors import (
    ApiError,
    Conflict,
    MnemogateError,
    NotFound,
    StillWaiting,
    Unreachable,
)
from mnemogate_client.replies import (
    Approved,
    Document,
    Export,
    Item,
    Proposal,
    Record,
    Served,
    SkillFile,
    Step,
    Written,
)

__all__ = [
    "Api",
    "DocumentKind",
    "Draft",
    "ItemChange",
    "NewRecord",
    "OutcomeSource",
    "Part",
    "RecordFields",
    "RecordFilters",
    "RecordKind",
    "RunApi",
    "Source",
    "Trust",
]

T = TypeVar("T")

_STEPS_AT_ONCE = 20
_MOST_STEPS = 500
_RECORDS_AT_ONCE = 500


class Api(Calls):
    _fallback: Fallback | None = None

    @property
    def falls_back(self) -> bool:
        return self._fallback is not None

    @property
    def is_cut_off(self) -> bool:
        """With ``fallback``: a call has failed, and the server has not answered since."""
        return bool(self._fallback and self._fallback.outage)

    @property
    def queued(self) -> int:
        """How many writes wait to be sent."""
        return len(self._fallback.outbox) if self._fallback else 0

    @operation
    def flush(self, timeout: float | None = None) -> Steps[bool]:
        """Wait for what is queued, by default for the client's timeout. True if it all arrived."""
        if self._fallback is None:
            return True
        return (
            yield from self._fallback.flush(self._fallback.timeout if timeout is None else timeout)
        )

    @operation
    def status(self) -> Steps[Json]:
        return self._call("status")

    @operation
    def request(self, path: str, body: Mapping[str, Any] | None = None) -> Steps[Json]:
        """Any other route, as in ``request("records/facts", {})``. With a body it is a POST."""
        return self._call(path.lstrip("/"), body)

    @operation
    def documents(self) -> Steps[list[Document]]:
        if self._fallback is None:
            return (yield from self._all(Document, "documents"))
        deadline = deadline_after(self.timeout)
        found = yield from self._keep_documents(self._fallback, self.retries, deadline)
        yield from self._renew_rules(deadline)
        return found

    @operation
    def approved(self) -> Steps[Approved]:
        """``documents``; with ``fallback``, in an outage, as they were last read."""
        if self._fallback is None:
            return Approved((yield from self._all(Document, "documents")))
        rules, deadline = self._fallback.rules, deadline_after(self.timeout)
        retries = self.retries if rules.get("documents") is None else 0
        try:
            found = yield from self._keep_documents(self._fallback, retries, deadline)
        except Unreachable:
            if (listed := rules.get("documents")) is None:
                raise
            return Approved([read(Document, each) for each in listed], is_fallback=True)
        yield from self._renew_rules(deadline)
        return Approved(found)

    @operation
    def document(self, name: str, *, version: int | None = None) -> Steps[Document]:
        reading = self._one(Document, f"documents/{segment(name)}", version=version)
        if self._fallback is None or version is not None:
            return (yield from reading)
        asked_at, deadline = time.monotonic(), deadline_after(self.timeout)
        try:
            found = yield from reading
        except NotFound:
            self._fallback.rules.notice(name, None, asked_at)
            yield from self._renew_rules(deadline)
            raise
        self._fallback.rules.notice(name, found, asked_at)
        yield from self._renew_rules(deadline)
        return found

    @operation
    def export(self, name: str) -> Steps[Export]:
        """The live version as its files' bytes."""
        return self._one(Export, f"documents/{segment(name)}/files")

    @operation
    def propose(
        self,
        document: str,
        *,
        kind: DocumentKind | None = None,
        subject: str | None = None,
        **draft: Unpack[Draft],
    ) -> Steps[Proposal]:
        """A new name, with ``kind``, proposes a new document. A repeat gives the earlier one."""
        body = {"document": document, "kind": kind, "subject": subject, **self._cited(draft)}
        return self._one(Proposal, "proposals", body)

    @operation
    def revise(self, proposal: str, **draft: Unpack[Draft]) -> Steps[Proposal]:
        return self._one(Proposal, f"proposals/{segment(proposal)}/revisions", self._cited(draft))

    @operation
    def withdraw(self, proposal: str) -> Steps[Proposal]:
        return self._one(Proposal, f"proposals/{segment(proposal)}/withdraw", {})

    @operation
    def proposal(self, id: str) -> Steps[Proposal]:
        return self._one(Proposal, f"proposals/{segment(id)}")

    @operation
    def proposals(self, status: str | None = None) -> Steps[list[Proposal]]:
        """``status`` can also be ``open``."""
        return self._all(Proposal, "proposals", status=status)

    @operation
    def wait(
        self,
        proposal: str,
        *,
        until: Literal["decided", "checked"] = "decided",
        timeout: float | None = None,
    ) -> Steps[Proposal]:
        """Until it is closed or needs a revision, or only until its checks are done."""
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        pause = 0.05
        while True:
            found = yield from Api.proposal.steps(self, proposal)
            if not (found.is_waiting if until == "decided" else found.status == "checking"):
                return found
            if (left := deadline - time.monotonic()) <= 0:
                raise StillWaiting(found)
            yield min(pause, left)
            pause = min(pause * 1.5, 5)

    @operation
    def identify(self, subject: str, identifiers: Sequence[str]) -> Steps[Written | None]:
        """Add the names, addresses and numbers by which a subject request finds their mentions."""
        body = {"subject": subject, "identifiers": identifiers}
        return _unless_sent((yield from self._write("identifiers", "subjects", body)))

    @operation
    def remember(
        self,
        text: str,
        *,
        subject: str | None = None,
        run: str | None = None,
        **fields: Unpack[RecordFields],
    ) -> Steps[Written]:
        body = _with_kind({"text": text, "subject": subject, "run": run, **fields})
        return read(Written, (yield from self._write("record", "records", body)))

    @operation
    def remember_all(
        self, records: Sequence[NewRecord], *, origin: str | None = None
    ) -> Steps[list[Written]]:
        """Up to 1,000, in order: all of them or none. ``origin`` is for those that have none."""
        bodies = [*map(_with_kind, records)]
        for body in bodies:
            if stated := body.pop("origin", None) or origin:
                body["origin"] = stated
        reply = yield from self._write("records", "records/batch", {"records": bodies}, len(bodies))
        return results_in(Written, reply)

    @operation
    def recall(
        self,
        query: str,
        *,
        subject: str | None = None,
        kinds: Sequence[RecordKind] = (),
        limit: int = 10,
        **only: Unpack[SearchLimits],
    ) -> Steps[list[Record]]:
        body = {"query": query, "subject": subject, "kinds": kinds, "limit": limit, **only}
        return self._all(Record, "records/search", body)

    @operation
    def list_records(
        self,
        *,
        subject: str | None = None,
        limit: int | None = None,
        **filters: Unpack[RecordFilters],
    ) -> Steps[list[Record]]:
        """The newest first. An agent gets one subject's live records, and a person any."""
        body, size = (
            {"subject": subject, **filters},
            min(limit or _RECORDS_AT_ONCE, _RECORDS_AT_ONCE),
        )
        return self._all(Record, "records/list", body, most=limit, limit=size)

    @operation
    def facts(self, *, subject: str | None = None, key: str | None = None) -> Steps[list[Record]]:
        return self._all(Record, "records/facts", {"subject": subject, "key": key})

    @operation
    def retract(self, record: str, reason: str = "", *, derived: bool = False) -> Steps[Written]:
        """With ``derived``, whatever derives from it goes too."""
        body = {"reason": reason} | ({"derived": True} if derived else {})
        return self._one(Written, f"records/{segment(self._stored(record))}/retract", body)

    @operation
    def start_run(
        self,
        query: str = "",
        *,
        subject: str | None = None,
        budget: int | None = None,
        metadata: Mapping[str, Any] | None = None,
        **only: Unpack[SearchLimits],
    ) -> Steps[Served]:
        """``metadata`` is for your own ids, such as a trace's or a ticket's."""
        body = {"query": query, "subject": subject, "budget": budget, "metadata": metadata, **only}
        if self._fallback is None:
            return (yield from self._one(Served, "runs", body))
        deadline = deadline_after(self.timeout)
        run = yield from self._fallback.start_run(body, self.retries)
        yield from self._renew_rules(deadline)
        return run

    @operation
    def open_skill(self, run: str, skill: str, path: str = "") -> Steps[SkillFile]:
        if is_fallback(run):
            raise Unreachable("This run began while Mnemogate was out of reach, and has no skills.")
        return self._one(SkillFile, f"runs/{segment(run)}/skills", {"skill": skill, "path": path})

    @operation
    def report(
        self, run: str, score: float, *, source: OutcomeSource, used: Sequence[str] = ()
    ) -> Steps[Written | None]:
        """None once it is stored. With ``fallback``, it may say that it is queued or dropped."""
        body = {"score": score, "source": source, "used": used}
        reply = yield from self._write("outcome", f"runs/{segment(run)}/outcomes", body)
        return _unless_sent(reply)

    @operation
    def end_run(self, run: str) -> Steps[None]:
        """Outcomes can still be reported afterwards."""
        try:
            if not is_fallback(run):
                yield from self._write("end", f"runs/{segment(run)}/end", {})
        except Conflict as conflict:
            if conflict.code != "ended":
                raise

    @operation
    def write_items(
        self,
        changes: Sequence[ItemChange],
        *,
        subject: str | None = None,
        source: Source | None = None,
        origin: str | None = None,
    ) -> Steps[list[Written]]:
        """Put and delete up to 1,000: all of them or none."""
        body = {"items": [each._asdict() for each in changes], "subject": subject, "source": source}
        reply = yield from self._write("items", "items", body | {"origin": origin}, len(changes))
        return results_in(Written, reply)

    @operation
    def item(
        self, namespace: Sequence[str], key: str, *, subject: str | None = None
    ) -> Steps[Item | None]:
        body = {"namespace": namespace, "key": key, "subject": subject}
        return next(iter((yield from self._read_items(Item, "items/search", body))), None)

    @operation
    def items(
        self,
        prefix: Sequence[str] = (),
        *,
        subject: str | None = None,
        without: Sequence[Sequence[str]] = (),
        filter: Mapping[str, Any] | None = None,
        query: str | None = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> Steps[list[Item]]:
        where = {"namespace": prefix, "subject": subject, "without": without, "filter": filter}
        page = {"query": query, "offset": offset, "limit": limit}
        return self._read_items(Item, "items/search", where | page)

    @operation
    def namespaces(self, *, subject: str | None = None) -> Steps[list[tuple[str, ...]]]:
        found = yield from self._read_items(dict, "items/namespaces", {"subject": subject})
        return [tuple(each["namespace"]) for each in found]

    @operation
    def save_parts(
        self,
        thread: str,
        step: str,
        parts: Sequence[Part],
        *,
        namespace: str = "",
        subject: str | None = None,
    ) -> Steps[None]:
        place = {"thread": thread, "namespace": namespace, "step": step, "subject": subject}
        sent = [
            {"name": name, "base64": b64encode(data).decode(), "replace": replace}
            for name, data, replace in parts
        ]
        yield from self._call("threads/parts", {**place, "parts": sent})

    @operation
    def thread_steps(
        self,
        thread: str | None = None,
        *,
        namespace: str | None = None,
        step: str | None = None,
        before: str | None = None,
        subject: str | None = None,
        limit: int | None = None,
    ) -> Steps[list[Step]]:
        """The newest first."""
        place = {"thread": thread, "namespace": namespace, "step": step, "subject": subject}
        deadline, size = deadline_after(self.timeout), min(limit or _STEPS_AT_ONCE, _MOST_STEPS)
        while True:
            body = place | {"before": before, "limit": size}
            try:
                return (
                    yield from self._all(
                        Step, "threads/search", body, most=limit, deadline=deadline
                    )
                )
            except ApiError as error:
                if error.code != "invalid" or size <= _STEPS_AT_ONCE:
                    raise
                # Release 0.1.0 has no larger pages.
                size = _STEPS_AT_ONCE

    @operation
    def delete_thread(self, thread: str, *, subject: str | None = None) -> Steps[None]:
        yield from self._call("threads/delete", {"thread": thread, "subject": subject})

    def _keep_documents(
        self, fallback: Fallback, retries: int, deadline: float
    ) -> Steps[list[Document]]:
        asked_at = time.monotonic()
        # An agent's list never has a subject's core block.
        listed = yield from self._all(dict, "documents", retries=retries, deadline=deadline)
        found = [read(Document, each) for each in listed]
        fallback.rules.learn("documents", listed, found, asked_at)
        return found

    def _renew_rules(self, deadline: float) -> Steps[None]:
        """Read again what an answer has put out of date. If that fails, a later call tries."""
        assert self._fallback
        with suppress(MnemogateError):
            if "documents" in self._fallback.rules.wanted:
                yield from self._keep_documents(self._fallback, 0, deadline)
            if "system" in self._fallback.rules.wanted:
                yield from self._fallback.read_rules(self._send, "What are the rules?", deadline)

    def _send(self, request: Request, retries: int) -> Steps[Json]:
        return (self._fallback.send if self._fallback else super()._send)(request, retries)

    def _write(self, kind: Kind, path: str, body: Json, results: int = 1) -> Steps[Json]:
        """One that can wait for the server, since the caller needs nothing from its answer."""
        if self._fallback:
            return self._fallback.write(Write(kind, path, body, results))
        return self._call(path, body)

    def _read_items(self, shape: type[T], path: str, body: Json) -> Steps[list[T]]:
        deadline = deadline_after(self.timeout)
        if self._fallback:
            yield from self._fallback.after_items(body["subject"], deadline)
        return (yield from self._all(shape, path, body, deadline=deadline))

    def _stored(self, record: str) -> str:
        """A record's id on the server, even if it was queued when it was written."""
        found = self._fallback.outbox.id_of(record) if self._fallback else record
        if found is None:
            raise MnemogateError(f"{record} has not reached Mnemogate. Call flush() first.")
        return found

    def _cited(self, draft: Draft) -> Json:
        if self._fallback and (evidence := draft.get("evidence")):
            return {**draft, "evidence": [*map(self._stored, evidence)]}
        return dict(draft)


class RunApi:
    """A run under way. What is written through it is tied to the run and to its subject."""

    def __init__(self, client: Api, served: Served, subject: str | None) -> None:
        self._client, self.served, self.subject = client, served, subject
        self.id, self.system, self.data = served.id, served.system, served.data
        self.omitted, self.is_fallback = served.omitted, served.is_fallback

    @operation
    def remember(self, text: str, **fields: Unpack[RecordFields]) -> Steps[Written]:
        return Api.remember.steps(self._client, text, run=self.id, **fields)

    @operation
    def recall(
        self, query: str, *, limit: int = 10, **only: Unpack[SearchLimits]
    ) -> Steps[list[Record]]:
        return Api.recall.steps(self._client, query, subject=self.subject, limit=limit, **only)

    @operation
    def open_skill(self, skill: str, path: str = "") -> Steps[SkillFile]:
        return Api.open_skill.steps(self._client, self.id, skill, path)

    @operation
    def report(
        self, score: float, *, source: OutcomeSource, used: Sequence[str] = ()
    ) -> Steps[Written | None]:
        return Api.report.steps(self._client, self.id, score, source=source, used=used)


def _unless_sent(reply: Json) -> Written | None:
    return (
        read(Written, reply) if reply.get("status") in (Written.QUEUED, Written.DROPPED) else None
    )


def _with_kind(record: Mapping[str, Any]) -> Json:
    kind = "fact" if record.get("key") else "relation" if record.get("relation") else "episode"
    return {"kind": kind, **record}
