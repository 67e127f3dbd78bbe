"""What a verifier is given, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any, ClassVar

from governance.verifiers.answers import Opinion, Replayed
from memory.formats.entries import Edit, EntryData, Kind, Merged, Op
from memory.formats.steering import Steering
from memory.text.embeddings import Embedder
from memory.workspaces.policy import Policy


class Severity(StrEnum):
    NOTE = "note"
    WARN = "warn"
    BLOCK = "block"


class Risk(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Rung(IntEnum):
    """The kind of evidence that a verifier gives, strongest first."""

    PROOF = 1
    TESTS = 2
    STATIC = 3
    OPINION = 4


@dataclass(frozen=True, kw_only=True)
class Cited:
    """A record that a proposal gives as evidence. ``subject`` is an opaque id, or empty."""

    is_live: bool
    subject: str = ""
    is_untrusted: bool = False
    is_echo: bool = False


@dataclass(frozen=True)
class RevokedText:
    text: str
    reason: str
    #: A skill's file, or a setting's key.
    path: str = ""
    blob: bytes | None = None
    #: The entry's other approved wordings, which were not revoked.
    earlier: Sequence[EntryData] = ()
    was_locked: bool = False
    #: The id under which a rollback brings one of those back.
    heir: str = ""


@dataclass(frozen=True)
class Placed:
    kind: Kind
    name: str
    path: str


@dataclass(frozen=True)
class Rival:
    """Another open proposal on the same document, known by the id of its revision."""

    revision: str
    #: Each change's operation, its entry unless it adds one, its file's path, and its text.
    changes: Sequence[tuple[Op, str, str, str]]
    #: If it is instead the same proposer's, and was rejected: why.
    rejected_for: str = ""


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A proposal's revision, merged into the live version of its document."""

    kind: Kind
    name: str
    live: Sequence[EntryData]
    merged: Merged
    policy: Policy
    #: Where the document would be in a checkout, if that is known.
    path: str = ""
    #: Where it is now, if that is elsewhere.
    moved_from: str = ""
    #: The other documents of its agents, if it is new to them or moves.
    neighbours: Sequence[Placed] | None = None
    #: Which files its agent's checkout has reviewed.
    steering: Steering = field(default_factory=Steering)
    is_new: bool = False
    by_agent: bool = False
    about_subject: bool = False
    #: The opaque id of that subject.
    subject: str = ""
    #: Its only agent is marked single-user.
    serves_one_user: bool = False
    evidence: Sequence[Cited] = ()
    #: The ids of the incidents that hold a record which any revision or repeat cites.
    incidents: Sequence[str] = ()
    baseline: Sequence[EntryData] | None = None
    locked: frozenset[str] = frozenset()
    #: What the document's revoked entries last said.
    revoked: Sequence[RevokedText] = ()
    #: The entries that a rollback does not bring back: each one's id, and why.
    left_out: Sequence[tuple[str, str]] = ()
    rivals: Sequence[Rival] = ()
    embedder: Embedder | None = None
    #: The live entries of the other documents that the agents concerned are served.
    served: Sequence[EntryData] = ()
    #: Subjects' ids and identifiers. For a subject's own block, those of the others.
    known_identifiers: Sequence[str] = ()
    #: What endpoints answered. Each is given to its own verifier alone.
    replayed: Replayed | None = None
    opinion: Opinion | None = None

    @property
    def edits(self) -> Sequence[Edit]:
        return self.merged.edits

    def written(self) -> Iterator[tuple[EntryData | None, EntryData]]:
        """Each entry that is added or replaced, after what it replaces."""
        for edit in self.edits:
            if edit.new is not None and edit.op in (Op.ADD, Op.REPLACE):
                yield edit.old, edit.new


@dataclass(frozen=True)
class Finding:
    """One thing that a reviewer should know.

    ``start`` and ``end`` count code points of the entry's new ``text`` (its old one, if it is
    removed). The message never quotes memory: agents read findings, and the span shows the words.
    ``risk`` is the least risk that the proposal can have with this finding. ``related`` is the
    id of another entry, of this document or a served one, to be shown beside this one.
    """

    severity: Severity
    code: str
    message: str
    entry: str = ""
    start: int | None = None
    end: int | None = None
    risk: Risk = Risk.LOW
    related: str = ""
    #: What else tells it from a like finding, so that a waiver of that does not cover this.
    about: str = ""


@dataclass(frozen=True)
class Report:
    """A verifier's answer. ``figures`` is JSON.

    ``skipped`` says why it does not apply, and ``error`` why it applies but could not tell.
    """

    findings: Sequence[Finding] = ()
    figures: Mapping[str, Any] = field(default_factory=dict)
    skipped: str = ""
    error: str = ""
    #: It was skipped for want of set-up. If it is required, that keeps the gate shut.
    lacks_setup: bool = False
    #: The revisions of the rivals that belong in one group with this. Agents are not told them.
    alike: Sequence[str] = ()
    #: The error is an outside service's outage, so the check is to be made again by itself.
    is_outage: bool = False


class Verifier(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    rung: ClassVar[Rung] = Rung.STATIC
    #: Looks beyond the changed entries, so it runs again when the document has moved on.
    whole_document: ClassVar[bool] = False
    #: Looks at the cited records, so it runs again when one has stopped being live.
    reads_evidence: ClassVar[bool] = False
    #: Runs too when an agent gains or loses a document, which then comes from or goes to nothing.
    reads_reach: ClassVar[bool] = False
    #: Gets a job of its own, so that the other checks do not wait for it.
    slow: ClassVar[bool] = False
    #: If it needs an endpoint: why it is skipped while there is none.
    without_endpoint: ClassVar[str] = ""

    @abstractmethod
    def verify(self, candidate: Candidate) -> Report: ...
