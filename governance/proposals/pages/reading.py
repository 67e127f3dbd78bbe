"""A proposal's diff and evidence alone, for pages that show several, or that hide its history."""

from dataclasses import dataclass
from functools import cached_property

from governance.proposals.pages.screen import Screen
from memory.documents.diffs import Row, rows_of
from memory.workspaces.actions.subjects import note_viewing


@dataclass(frozen=True)
class Reading:
    screen: Screen

    @cached_property
    def rows(self) -> list[Row]:
        base, merged = self.screen.comparison
        return rows_of(base.entries, merged)

    def note_viewing(self) -> None:
        screen = self.screen
        cited = (record.scope.subject_id for record in screen.evidence)
        note_viewing(screen.actor, [screen.proposal.subject_id, *cited])
