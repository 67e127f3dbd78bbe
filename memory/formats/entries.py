"""Entries and changes as plain values."""

from dataclasses import dataclass
from enum import StrEnum

START = "start"
END = "end"


class Kind(StrEnum):
    RULEBOOK = "rulebook"
    CORE = "core"
    SKILL = "skill"
    SETTING = "setting"
    #: One file of a tool's own, such as its permissions or a command. No run is served it.
    FILE = "file"

    @property
    def is_markdown(self) -> bool:
        """Whether entries are ordered Markdown blocks, as against files or keys known by path."""
        return self in (Kind.RULEBOOK, Kind.CORE)

    @property
    def has_files(self) -> bool:
        """Whether each entry is a whole file, with its own encoding and executable bit."""
        return self in (Kind.SKILL, Kind.FILE)

    @property
    def is_served(self) -> bool:
        """Whether runs are given it."""
        return self not in (Kind.SETTING, Kind.FILE)


class Op(StrEnum):
    ADD = "add"
    REPLACE = "replace"
    REMOVE = "remove"
    MOVE = "move"
    RESPACE = "respace"


@dataclass(frozen=True, slots=True)
class EntryData:
    """One revision of an entry, as it stands in a version.

    The blank lines and line ends around a Markdown entry are kept apart from its ``body``:
    they belong to the version, so changing them makes no revision and no conflict.
    A skill's file or a setting's key has a ``path`` and no such spacing.
    """

    id: str
    revision: str
    body: str
    before: str = ""
    after: str = ""
    path: str = ""
    blob: bytes | None = None
    encoding: str = "utf-8"
    executable: bool = False

    @property
    def text(self) -> str:
        return self.before + self.body + self.after


@dataclass(frozen=True, slots=True)
class Change:
    """One step of a proposal.

    ``base`` is the entry revision that a replace, remove or move was written against.
    ``anchor`` is what an add or a move follows: an entry's id, START or END.
    ``value`` is what an add or a replace puts there; a respace uses its spacing alone.
    """

    op: Op
    entry: str
    base: str = ""
    anchor: str = ""
    value: EntryData | None = None


@dataclass(frozen=True, slots=True)
class Edit:
    """What a change does to one live entry. An add has no ``old``, and a remove no ``new``."""

    op: Op
    old: EntryData | None
    new: EntryData | None

    @property
    def entry(self) -> EntryData:
        entry = self.new or self.old
        assert entry is not None
        return entry


@dataclass(frozen=True, slots=True)
class BrokenSeam:
    """``entry`` changes how ``neighbour`` parses, and no line ends between them would mend it."""

    entry: str
    neighbour: str


@dataclass(frozen=True, slots=True)
class Merged:
    """The result of applying changes to a version. ``edits`` leaves out changes of spacing."""

    entries: tuple[EntryData, ...]
    edits: tuple[Edit, ...]
    broken_seams: tuple[BrokenSeam, ...] = ()
