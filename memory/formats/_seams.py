"""Keeps neighbouring entries parsing apart, looking only beside what changed."""

from collections.abc import Mapping
from dataclasses import replace

from memory.formats.entries import BrokenSeam, EntryData
from memory.formats.markdown import LINE_END, front_matter_span, newline_of, split


def mend(entries: list[EntryData], seams: Mapping[int, str]) -> list[BrokenSeam]:
    """Add line ends in place where they help, and return the seams where they do not.

    ``seams`` maps the position below each new seam to the entry whose change made it.
    """
    newline = newline_of(entries)
    broken = []
    # From the bottom, so that an entry's own line ends are settled when it is the lower one.
    for at in sorted((at for at in seams if 0 < at < len(entries)), reverse=True):
        upper, lower = _with_line_end(entries[at - 1], newline), entries[at]
        if lower.before:  # only a document's first entry keeps blank lines before it
            upper = replace(upper, after=upper.after + lower.before)
            lower = entries[at] = replace(lower, before="")
        if not _parse_apart(upper, lower, at_top=at == 1):
            # Repeating its own line end, as an LF after a lone CR would make no new line.
            spaced = replace(upper, after=upper.after + LINE_END.findall(upper.after)[-1])
            if _parse_apart(spaced, lower, at_top=at == 1):
                upper = spaced
            else:
                broken.append(BrokenSeam(seams[at], (upper if seams[at] == lower.id else lower).id))
        entries[at - 1] = upper
    return [*_new_front_matter(entries, seams), *reversed(broken)]


def _with_line_end(entry: EntryData, newline: str) -> EntryData:
    if entry.after.endswith(("\n", "\r")):
        return entry
    return replace(entry, after=entry.after + newline)


def _parse_apart(upper: EntryData, lower: EntryData, *, at_top: bool) -> bool:
    blocks = split(upper.text + lower.text, at_top=at_top)
    return [block.body for block in blocks] == [upper.body, lower.body]


def _new_front_matter(entries: list[EntryData], seams: Mapping[int, str]) -> list[BrokenSeam]:
    """A rule of dashes at the top pairs up with the next one, however far below that is."""
    if not seams or not entries or entries[0].body.rstrip(" \t") != "---":
        return []
    for at in range(1, len(entries)):
        if "---" in entries[at].body and front_matter_span("---\n" + entries[at].body):
            culprit = seams.get(0) or seams.get(at) or next(iter(seams.values()))
            return [BrokenSeam(culprit, entries[at if culprit == entries[0].id else 0].id)]
    return []
