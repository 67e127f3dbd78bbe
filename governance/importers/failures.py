"""Which of an import's files gave nothing. One whose contents were here already is no failure."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from governance.importers.reports import Report
from memory.formats.import_files import Skipped

_NEXT_PART = re.compile(r", |[/\\]")


def barren(expected: Sequence[str], report: Report) -> list[Skipped]:
    suspects = {*expected} - {holder for where in report.taken for holder in _holders(where)}
    reasons: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for where, why in report.skipped:
        holder = next((each for each in _holders(where) if each in suspects), None)
        if holder or not report.taken:
            reasons[holder or where][why] += 1
    return [Skipped(where, _summary(counts)) for where, counts in reasons.items()]


def _holders(where: str) -> Iterator[str]:
    """A place names its folders, its file and its row, in that order."""
    if not where.startswith(("/", "../")):
        yield "."
    yield from (where[: part.start()] for part in _NEXT_PART.finditer(where))
    yield where


def _summary(counts: Counter[str]) -> str:
    [(why, count)] = counts.most_common(1)
    if (total := counts.total()) == 1:
        return why
    share = f"all {total:,}" if count == total else f"{count:,} of the {total:,}"
    return f"The reason for {share} that were skipped: {why}"
