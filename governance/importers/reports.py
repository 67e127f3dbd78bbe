"""What an import is asked to do, and its account of what it did."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from governance.importers.models import Import
from governance.proposals.models import Proposal
from memory.formats.import_files import Skipped
from memory.workspaces.models import Agent

ERASED = "It is about someone who has been erased, or names them."
SEEN = "It has been imported before."


@dataclass(frozen=True)
class Target:
    agent: Agent
    #: Whom it is about, where the file does not say.
    subject: str = ""
    #: The person vouches that what has no subject may be seen by all of the agent's users.
    is_shared: bool = False


@dataclass
class Report:
    """In a dry run the proposals show what would be made, and do not exist."""

    formats: dict[str, str] = field(default_factory=dict)
    proposals: list[tuple[str, Proposal]] = field(default_factory=list)
    records: int = 0
    #: How many of the records are quarantined, by reason.
    quarantined: Counter[str] = field(default_factory=Counter)
    refused: list[Skipped] = field(default_factory=list)
    left_out: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    #: Set if a job is writing the records.
    upload: Import | None = None
    #: The places of what was taken, or was here already.
    taken: set[str] = field(default_factory=set)
    #: The files that gave nothing, and why. Any of them fails the import.
    failures: list[Skipped] = field(default_factory=list)

    def found_here(self, where: str, why: str) -> None:
        """Skipped, and no failure."""
        self.left_out.append(Skipped(where, why))
        self.taken.add(where)

    @property
    def skipped(self) -> list[Skipped]:
        return self.refused + self.left_out

    @property
    def skipped_by_reason(self) -> list[tuple[str, list[str]]]:
        return by_reason(self.skipped)

    @property
    def holds(self) -> list[tuple[str, int]]:
        return self.quarantined.most_common()

    @property
    def adds_anything(self) -> bool:
        return bool(self.proposals or self.records)


def by_reason(skipped: list[Skipped]) -> list[tuple[str, list[str]]]:
    places = defaultdict(list)
    for where, why in skipped:
        places[why].append(where)
    return list(places.items())
