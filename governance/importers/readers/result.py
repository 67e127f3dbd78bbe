"""What an import has read: plain data, which nothing has screened or stored yet."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple, Self

from memory import limits
from memory.errors import Invalid, Refusal, TooLarge
from memory.formats.import_files import Found, Skipped
from memory.formats.sources import ImportTooLarge

DateOrder = Literal["", "dmy", "mdy"]
#: How far into a namespace its subject may be.
LABELS = 9


class LeftOut(Refusal):
    """Nothing is wrong with it, and it is not wanted."""


class Early(LeftOut):
    """It changes what is not live yet."""


class Hints(NamedTuple):
    """Where advice sends the person to make each choice. A page names its own fields."""

    subject: str = "--subject"
    dates: str = "--dates dmy or mdy"
    from_agent: str = "--from-agent"
    subject_at: str = "--subject-at"


@dataclass(frozen=True, slots=True)
class Choices:
    """What a file leaves open, and the person settles."""

    dates: DateOrder = ""
    from_agent: str = ""
    hints: Hints = field(default_factory=Hints)
    #: Which label of a LangGraph namespace is the subject, counted from 1.
    subject_at: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    """A record to write."""

    where: str
    text: str
    kind: str = "fact"
    key: str = ""
    subject: str = ""
    thread: str = ""
    source: str = ""
    origin: str = ""
    importance: float | None = None
    occurred_at: datetime | None = None
    expires_at: datetime | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    relation: tuple[str, str, str] | None = None
    #: Its key is an address in the key-value store, and its text a JSON object.
    is_item: bool = False

    @classmethod
    def relating(cls, where: str, head: str, predicate: str, tail: str, **more: Any) -> Self:
        parts = (head, predicate, tail)
        text = " ".join(parts)
        return cls(where=where, text=text, kind="relation", relation=parts, source="agent", **more)


@dataclass(frozen=True, slots=True)
class Block:
    """A document from another tool. ``note`` is for its reviewer."""

    found: Found
    note: str
    is_personal: bool = False


@dataclass(frozen=True, slots=True)
class Edit:
    """A change that waited for approval in Hermes. It means something only against live text."""

    where: str
    id: str
    name: str
    is_skill: bool
    note: str
    steps: list[dict[str, Any]]

    @property
    def is_personal(self) -> bool:
        return not self.is_skill and self.name == "user"


@dataclass
class Haul:
    choices: Choices
    #: What must each give something: the files and folders that the person gave, and any export
    #: in those folders that has a fault.
    expected: list[str] = field(default_factory=list)
    #: The format of each export, by its place.
    formats: dict[str, str] = field(default_factory=dict)
    files: list[Found] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    #: Understood, and not wanted.
    left_out: list[Skipped] = field(default_factory=list)
    unreadable: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.rows) + len(self.left_out) + len(self.unreadable)

    def extend(self, other: "Haul") -> None:
        self.formats |= other.formats
        for name in ("files", "blocks", "edits", "rows", "left_out", "unreadable", "warnings"):
            getattr(self, name).extend(getattr(other, name))
        self.check_size()

    def leave_out(self, where: str, why: str) -> None:
        self.left_out.append(Skipped(where, why))

    def check_size(self) -> None:
        check_rows(self.size)
        if len(self.blocks) + len(self.edits) > limits.IMPORT_FILES:
            raise ImportTooLarge(
                f"One import can make at most {limits.IMPORT_FILES:,} proposals. Split the files."
            )

    @contextmanager
    def trying(self, where: str) -> Iterator[None]:
        """One bad row costs that row, and no other."""
        try:
            yield
        except ImportTooLarge:
            raise
        except LeftOut as reason:
            self.leave_out(where, reason.detail)
        except (Invalid, TooLarge) as refusal:
            self.unreadable.append(Skipped(where, refusal.detail))
        self.check_size()


def check_rows(count: int) -> None:
    if count > limits.IMPORT_ROWS:
        raise ImportTooLarge(
            f"One import can read at most {limits.IMPORT_ROWS:,} rows. Split the files."
        )
