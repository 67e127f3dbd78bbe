"""What the operations take."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple, Required, TypedDict

DocumentKind = Literal["rulebook", "core", "skill", "setting", "file"]
RecordKind = Literal["episode", "fact", "summary", "relation"]
Source = Literal["user", "web", "tool", "agent", "operator"]
Trust = Literal["untrusted", "reported", "trusted"]
OutcomeSource = Literal["test", "human", "judge", "metric"]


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


class SearchLimits(TypedDict, total=False):
    """Which records a search or a run may find."""

    #: By ``occurred_at``.
    since: datetime | None
    until: datetime | None
    #: Fields that the metadata must match.
    filter: Mapping[str, Any] | None
    #: From 0 to 1. Without it, the best records are given however little they bear on the query.
    min_relevance: float | None


class ItemChange(NamedTuple):
    namespace: Sequence[str]
    key: str
    #: None deletes it.
    value: Mapping[str, Any] | None


class Part(NamedTuple):
    name: str
    data: bytes
    replace: bool = True
