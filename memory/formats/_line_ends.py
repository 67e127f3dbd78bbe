"""Line ends for added entries that came without any, in the style of their surroundings."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from memory.formats import _entry_changes
from memory.formats.entries import END, START, Change, EntryData
from memory.formats.markdown import LINE_END, is_list_item


def supplied(
    placed: Sequence[Change],
    base: Sequence[EntryData],
    positions: Mapping[str, int],
    newline: str,
    *,
    touched: Collection[str],
) -> list[Change]:
    """The adds and moves, with every added entry ending in a line end."""
    changes = list(placed)
    runs: defaultdict[str, list[int]] = defaultdict(list)
    for index, change in enumerate(placed):
        runs[change.anchor].append(index)
    for anchor, indexes in runs.items():
        gap = 0 if anchor == START else len(base) if anchor == END else positions[anchor] + 1
        above = base[gap - 1] if gap else None
        below = base[gap] if gap < len(base) else None
        run = [placed[at].value or base[positions[placed[at].entry]] for at in indexes]
        tight = _is_tight(base, gap)
        for index, entry, following in zip(indexes, run, [*run[1:], below], strict=True):
            if placed[index].value is None or entry.after:
                continue
            close = following is None or (tight and _both_items(entry, following))
            after = newline if close else newline * 2
            changes[index] = replace(placed[index], value=replace(entry, after=after))
        # The blank line that ended a tight list now belongs after its new last item.
        first = placed[indexes[0]].value
        if (
            tight
            and above
            and above.id not in touched
            and first
            and not (first.before or first.after)
            and _both_items(above, first)
            and _ends_in_blank_line(above)
        ):
            changes += _entry_changes.update(above, replace(above, after=newline))
    return changes


def _is_tight(base: Sequence[EntryData], gap: int) -> bool:
    """Whether the list beside the gap has no blank lines between its items. A new list has none."""
    for upper in (gap - 1, gap - 2, gap):
        if 0 <= upper < len(base) - 1 and _both_items(base[upper], base[upper + 1]):
            return not _ends_in_blank_line(base[upper])
    return True


def _both_items(upper: EntryData, lower: EntryData) -> bool:
    return is_list_item(upper.body) and is_list_item(lower.body)


def _ends_in_blank_line(entry: EntryData) -> bool:
    return len(LINE_END.findall(entry.after)) > 1
