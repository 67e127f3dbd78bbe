"""The operations that ``Client`` and ``AsyncClient`` share. None of them decides a proposal."""

import time
from base64 import b64encode
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple, Required, TypedDict, Unpack

from mnemogate_client._calls import Calls, Json, segment
from mnemogate_client._steps import Steps, operation
from mnemogate_client.errors import Conflict, StillWaiting
from mnemogate_client.replies import (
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

DocumentKind = Literal["rulebook", "core", "skill", "setting", "file"]
RecordKind = Literal["episode", "fact", "summary", "relation"]
Source = Literal["user", "web", "tool", "agent", "operator"]
Trust = Literal["untrusted", "reported", "trusted"]
OutcomeSource = Literal["test", "human", "judge", "metric"]

_STEPS_AT_ONCE = 20
_RECORDS_AT_ONCE = 500


class Draft(TypedDict, total=False):
    """Exactly one of ``text``, ``changes`` and ``files``, and why."""

    rationale: Required[str]
    #: The version that you read. Required if the document exists.
    base_version: int | None
    text: str | None
    changes: Sequence[Mapping[str, Any]] | None
    #: A skill's changed files. None removes one.
    files: Mapping[str, str | bytes | Mapping[str, Any] | None] | None
    evidence: Sequence[str] | None


class RecordFields(TypedDict, total=False):
    #: By default a fact if it has a key, a relation if it has one, and otherwise an episode.
    kind: RecordKind
    key: str | None
    #: ``{"from", "type", "to"}``
    relation: Mapping[str, str]
    thread: str
    source: Source | None
    #: The very place that it came from: a URL, tool, file or message.
    origin: str | None
    derived_from: Sequence[str]
    importance: float
    occurred_at: datetime
    expires_at: datetime
    metadata: Mapping[str, Any] | None


class NewRecord(RecordFields, total=False):
    text: Required[str]
    subject: str | None
    run: str | None


class RecordFilters(TypedDict, total=False):
    """All that are given must match."""

    #: For a person's token.
    agent: str | None
    kinds: Sequence[RecordKind]
    source: Source | Literal["none"] | None
    trust: Trust | None
    status: str | None
    #: How it starts.
    origin: str | None
    #: When it was written.
    since: datetime | None
    until: datetime | None
    #: Fields that the metadata must match.
    filter: Mapping[str, Any] | None
    text: str | None


class ItemChange(NamedTuple):
    namespace: Sequence[str]
    key: str
    #: None deletes it.
    value: Mapping[str, Any] | None


class Part(NamedTuple):
    name: str
    data: bytes
    replace: bool = True


class Api(Calls):
    @operation
    def status(self) -> Steps[Json]:
        return self._call("status")

    @operation
    def request(self, path: str, body: Mapping[str, Any] | None = None) -> Steps[Json]:
        """Any other route, as in ``request("records/facts", {})``. With a body it is a POST."""
        return self._call(path.lstrip("/"), body)

    @operation
    def documents(self) -> Steps[list[Document]]:
        return self._all(Document, "documents")

    @operation
    def document(self, name: str, *, version: int | None = None) -> Steps[Document]:
        return self._one(Document, f"documents/{segment(name)}", version=version)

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
        body = {"document": document, "kind": kind, "subject": subject, **draft}
        return self._one(Proposal, "proposals", body)

    @operation
    def revise(self, proposal: str, **draft: Unpack[Draft]) -> Steps[Proposal]:
        return self._one(Proposal, f"proposals/{segment(proposal)}/revisions", draft)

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
    def identify(self, subject: str, identifiers: Sequence[str]) -> Steps[None]:
        """Add the names, addresses and numbers by which a subject request finds their mentions."""
        yield from self._call("subjects", {"subject": subject, "identifiers": identifiers})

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
        return self._one(Written, "records", body)

    @operation
    def remember_all(
        self, records: Sequence[NewRecord], *, origin: str | None = None
    ) -> Steps[list[Written]]:
        """Up to 1,000, in order: all of them or none. ``origin`` is for those that have none."""
        bodies = [*map(_with_kind, records)]
        for body in bodies:
            if stated := body.pop("origin", None) or origin:
                body["origin"] = stated
        return self._all(Written, "records/batch", {"records": bodies})

    @operation
    def recall(
        self,
        query: str,
        *,
        subject: str | None = None,
        kinds: Sequence[RecordKind] = (),
        limit: int = 10,
    ) -> Steps[list[Record]]:
        body = {"query": query, "subject": subject, "kinds": kinds, "limit": limit}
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
        return self._one(Written, f"records/{segment(record)}/retract", body)

    @operation
    def start_run(
        self,
        query: str = "",
        *,
        subject: str | None = None,
        budget: int | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Steps[Served]:
        """``metadata`` is for your own ids, such as a trace's or a ticket's."""
        body = {"query": query, "subject": subject, "budget": budget, "metadata": metadata}
        return self._one(Served, "runs", body)

    @operation
    def open_skill(self, run: str, skill: str, path: str = "") -> Steps[SkillFile]:
        return self._one(SkillFile, f"runs/{segment(run)}/skills", {"skill": skill, "path": path})

    @operation
    def report(
        self, run: str, score: float, *, source: OutcomeSource, used: Sequence[str] = ()
    ) -> Steps[None]:
        body = {"score": score, "source": source, "used": used}
        yield from self._call(f"runs/{segment(run)}/outcomes", body)

    @operation
    def end_run(self, run: str) -> Steps[None]:
        """Outcomes can still be reported afterwards."""
        try:
            yield from self._call(f"runs/{segment(run)}/end", {})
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
        return self._all(Written, "items", body | {"origin": origin})

    @operation
    def item(
        self, namespace: Sequence[str], key: str, *, subject: str | None = None
    ) -> Steps[Item | None]:
        body = {"namespace": namespace, "key": key, "subject": subject}
        return next(iter((yield from self._all(Item, "items/search", body))), None)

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
        return self._all(Item, "items/search", where | page)

    @operation
    def namespaces(self, *, subject: str | None = None) -> Steps[list[tuple[str, ...]]]:
        found = yield from self._call("items/namespaces", {"subject": subject})
        return [tuple(each["namespace"]) for each in found["results"]]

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
        page = {"before": before, "limit": min(limit or _STEPS_AT_ONCE, _STEPS_AT_ONCE)}
        return self._all(Step, "threads/search", place | page, most=limit)

    @operation
    def delete_thread(self, thread: str, *, subject: str | None = None) -> Steps[None]:
        yield from self._call("threads/delete", {"thread": thread, "subject": subject})


class RunApi:
    """A run under way. What is written through it is tied to the run and to its subject."""

    def __init__(self, client: Api, served: Served, subject: str | None) -> None:
        self._client, self.served, self.subject = client, served, subject
        self.id, self.system, self.data = served.id, served.system, served.data

    @operation
    def remember(self, text: str, **fields: Unpack[RecordFields]) -> Steps[Written]:
        return Api.remember.steps(self._client, text, run=self.id, **fields)

    @operation
    def recall(self, query: str, *, limit: int = 10) -> Steps[list[Record]]:
        return Api.recall.steps(self._client, query, subject=self.subject, limit=limit)

    @operation
    def open_skill(self, skill: str, path: str = "") -> Steps[SkillFile]:
        return Api.open_skill.steps(self._client, self.id, skill, path)

    @operation
    def report(
        self, score: float, *, source: OutcomeSource, used: Sequence[str] = ()
    ) -> Steps[None]:
        return Api.report.steps(self._client, self.id, score, source=source, used=used)


def _with_kind(record: Mapping[str, Any]) -> Json:
    kind = "fact" if record.get("key") else "relation" if record.get("relation") else "episode"
    return {"kind": kind, **record}
