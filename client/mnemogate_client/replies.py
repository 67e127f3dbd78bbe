"""What the server answers. Fields that this release does not know are ignored."""

from base64 import b64decode
from collections.abc import Mapping
from dataclasses import dataclass, field, is_dataclass
from datetime import datetime
from functools import cache
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")


def parse(shape: type[T], data: Mapping[str, Any]) -> T:
    known = _fields_of(shape)  # type: ignore[arg-type]
    return shape(**{name: _as(known[name], data[name]) for name in known.keys() & data.keys()})


@cache
def _fields_of(shape: type) -> dict[str, Any]:
    return get_type_hints(shape)


def _as(hint: Any, value: Any) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if value is None:
        return None
    if origin is UnionType:
        is_binary = bytes in parts and isinstance(value, dict)
        return b64decode(value["base64"]) if is_binary else _as(parts[0], value)
    if origin is list:
        return [_as(parts[0], each) for each in value]
    if origin is dict:
        return {key: _as(parts[1], each) for key, each in value.items()}
    if origin is tuple:
        return tuple(value)
    if hint is bytes:
        return b64decode(value)
    if hint is datetime:
        return datetime.fromisoformat(value)
    return parse(hint, value) if isinstance(hint, type) and is_dataclass(hint) else value


@dataclass(frozen=True)
class Entry:
    id: str
    text: str
    locked: bool
    path: str = ""


@dataclass(frozen=True)
class Document:
    id: str
    name: str
    kind: str
    version: int
    text: str
    entries: list[Entry]
    #: Where it was imported from, if it was.
    path: str = ""
    files: dict[str, str | bytes] = field(default_factory=dict)
    #: A skill with ``disable-model-invocation``.
    user_only: bool = False
    #: Its agent's id, unless it is shared.
    owner: str | None = None

    @property
    def is_offered(self) -> bool:
        """Whether a model may be told of it."""
        return self.kind != "file" and not self.user_only


@dataclass(frozen=True)
class Approved:
    documents: list[Document]
    #: The server was out of reach, so they are as it last gave them.
    is_fallback: bool = False


@dataclass(frozen=True)
class ExportedFile:
    path: str
    base64: str
    executable: bool

    @property
    def data(self) -> bytes:
        return b64decode(self.base64)


@dataclass(frozen=True)
class Export:
    version: int
    encoding: str
    files: list[ExportedFile]


@dataclass(frozen=True)
class Finding:
    id: str
    severity: str
    message: str
    entry: str | None = None


@dataclass(frozen=True)
class Check:
    verifier: str
    status: str
    findings: list[Finding]


@dataclass(frozen=True)
class Decision:
    decision: str
    reason: str


@dataclass(frozen=True)
class Requirement:
    name: str
    state: str
    detail: str


@dataclass(frozen=True)
class Proposal:
    id: str
    status: str
    detail: str
    revision: int
    document: str
    document_id: str | None
    kind: str
    risk: str
    repeats: int
    checks: list[Check]
    requirements: list[Requirement]
    decisions: list[Decision]
    applied_version: int | None
    #: The page on which people review it.
    url: str = ""

    @property
    def is_waiting(self) -> bool:
        """It is the turn of a check or a reviewer, and not the proposer's."""
        return self.status in ("checking", "pending", "approved")

    @property
    def is_open(self) -> bool:
        return self.status not in ("applied", "rejected", "withdrawn", "expired")

    @property
    def reasons(self) -> list[str]:
        """What blocks it, that its agent is paused, and what reviewers said."""
        found = (finding for check in self.checks for finding in check.findings)
        blocks = [each.message for each in found if each.severity == "block"]
        blocks += (each.detail for each in self.requirements if each.name == "agent")
        return [*filter(None, [self.detail, *blocks, *(each.reason for each in self.decisions)])]


@dataclass(frozen=True)
class Written:
    """Unless ``status`` is ``live`` or ``deleted``, it is not served.

    With ``fallback`` it can be ``queued`` or ``dropped``, and then it is not stored either.
    """

    QUEUED = "queued"
    DROPPED = "dropped"

    id: str | None
    status: str
    #: Why it is quarantined.
    hold: str | None = None
    repeats: int = 0
    #: Of an item: a credential was taken out of it.
    masked: bool = False


@dataclass(frozen=True)
class Record:
    id: str
    kind: str
    text: str
    key: str | None
    source: str | None
    trust: str
    metadata: dict[str, Any]
    occurred_at: datetime
    score: float | None = None
    origin: str | None = None
    status: str = "live"
    #: These three are set only by ``list_records``.
    agent: str | None = None
    subject: str | None = None
    created_at: datetime | None = None
    #: These two are set only by ``recall``: from 0 to 1, and the best part of a long text.
    relevance: float | None = None
    passage: str | None = None


@dataclass(frozen=True)
class Item:
    id: str
    namespace: tuple[str, ...]
    key: str
    value: dict[str, Any]
    #: It has no subject, so all of the agent's subjects see it.
    shared: bool
    score: float | None
    created_at: datetime
    updated_at: datetime
    origin: str | None = None


@dataclass(frozen=True)
class Step:
    thread: str
    namespace: str
    step: str
    parts: dict[str, bytes]


@dataclass(frozen=True)
class ServedDocument:
    id: str
    name: str
    kind: str
    version: int


@dataclass(frozen=True)
class Served:
    id: str
    #: Approved text, for the system prompt.
    system: str
    #: Records, in a block that their text cannot close.
    data: str
    documents: list[ServedDocument]
    records: list[str]
    metadata: dict[str, Any] = field(default_factory=dict)
    #: The server was out of reach. ``system`` is the last approved text, and there are no records.
    is_fallback: bool = False
    #: How many matching records did not fit. None if that is not known.
    omitted: int | None = None


@dataclass(frozen=True)
class SkillFile:
    entry: str
    path: str
    content: str | bytes
