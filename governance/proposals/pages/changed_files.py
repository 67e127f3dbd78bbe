"""A long change to several files: which of them are folded, and what must show all the same."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString

from governance.proposals.models import Finding
from memory.documents.diffs import Row
from memory.web.highlight import Mark, MarkedText

#: A change of up to so many lines is shown whole, and so is each file of up to so many.
SHORT_CHANGE, SHORT_FILE = 120, 15
#: A longer line wraps, and counts as several.
LINE_CHARACTERS = 100


@dataclass(frozen=True)
class ChangedFile:
    row: Row
    findings: Sequence[Finding]
    is_folded: bool

    @property
    def lines(self) -> int:
        return sum(line.html.count("\n") or 1 for line in self.row.lines if line.kind != "folded")

    @property
    def quoted_findings(self) -> list[tuple[Finding, SafeString | None]]:
        """To stand outside the fold, each with the words that it is about."""
        return [(finding, self._quote(finding)) for finding in self.findings]

    def _quote(self, finding: Finding) -> SafeString | None:
        assert self.row.edit is not None
        text, start, end = self.row.edit.entry.text, finding.start, finding.end
        if start is None or end is None or not start < min(end, len(text)):
            return None
        left = max(text.rfind("\n", 0, start) + 1, start - LINE_CHARACTERS)
        right = min((text + "\n").find("\n", min(end, len(text)) - 1), end + LINE_CHARACTERS)
        right = min(max(right, start + 1), start + 10 * LINE_CHARACTERS)
        mark = Mark(start - left, end - left, "mark", finding.severity)
        return MarkedText(text[left:right], [mark]).html()


def changed_files(rows: Sequence[Row], findings: Sequence[Finding]) -> dict[str, ChangedFile]:
    """By entry. One file alone needs neither a list nor a fold."""
    changed = {row.edit.entry.id: row for row in rows if row.edit}
    if len(changed) < 2:
        return {}
    heights = {entry: _height(row) for entry, row in changed.items()}
    is_long = sum(heights.values()) > SHORT_CHANGE
    return {
        entry: ChangedFile(
            row,
            [finding for finding in findings if finding.entry == entry],
            is_long and heights[entry] > SHORT_FILE,
        )
        for entry, row in changed.items()
    }


def _height(row: Row) -> int:
    shown = (line.html for line in row.lines if line.kind != "folded")
    return sum(1 + len(each) // LINE_CHARACTERS for html in shown for each in html.splitlines())
