"""What the live version becomes if all of it, or one entry, goes back to an earlier version."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memory.documents.models import Document
from memory.documents.revocations import Revocations, line_of
from memory.documents.snapshots import snapshot, without
from memory.formats.changes import towards
from memory.formats.entries import EntryData, Kind, Op
from memory.formats.wording import wording_of


@dataclass(frozen=True)
class LeftOut:
    """An entry of the earlier version that cannot come back."""

    entry: EntryData
    why: str


class WayBack:
    """From a document's live version to the one with this number."""

    def __init__(self, document: Document, number: int) -> None:
        self.kind = Kind(document.kind)
        self.live, self.old = snapshot(document), snapshot(document, number)
        self._revocations = Revocations(document)
        self._live = {each.id: each for each in self.live.entries}
        #: For each old entry's id, that of the entry which it is today, or would be.
        self._now = {each.id: self._line(each)[-1] for each in self.old.entries}
        self._find_stand_ins()

    def obstacle(self, old: EntryData) -> str:
        """Why these words cannot come back, if they cannot."""
        if revocation := self._revocations.barring(old):
            how = "" if revocation.entry == old.id else " in another entry"
            return f"its words were revoked{how}. The reason: {revocation.reason}"
        # A new id would be a way round the restriction.
        if self.live.restricted.intersection(self._line(old)[:-1]):
            return "it was revoked, and is kept from agents while a subject's data is restricted."
        return ""

    def left_out(self) -> list[LeftOut]:
        return [
            LeftOut(old, why)
            for old in self.old.entries
            if (why := self.obstacle(old)) and not self._is_unchanged(old)
        ]

    def whole(self) -> Sequence[EntryData]:
        """The old version. Where its words cannot come back, the live ones stay, if any."""
        entries, gaps = [], set()
        for old in self.old.entries:
            if not self.obstacle(old):
                entries.append(self._restored(old))
            elif live := self._live.get(self._now[old.id]) or self._holder_of(old):
                entries.append(replace(live, before=old.before, after=old.after))
            else:
                entries.append(old)
                gaps.add(old.id)
        return without(tuple(entries), frozenset(gaps))

    def is_live(self, old: EntryData) -> bool:
        """Whether these words are live already, in this entry or in another."""
        others = (each for each in self.live.entries if each.id != self._now[old.id])
        wording = wording_of(self.kind, old)
        return self._is_unchanged(old) or any(
            each.path == old.path and wording_of(self.kind, each) == wording for each in others
        )

    def only(self, old: EntryData) -> Sequence[EntryData]:
        """The live version, with this one entry as it was and where it was."""
        new = self._restored(old)
        if not self.kind.is_markdown:
            return [*(e for e in self.live.entries if e.id != new.id and e.path != new.path), new]
        then = [replace(each, id=self._now[each.id]) for each in self.old.entries]
        moved = {c.entry for c in towards(self.kind, then, self.live.entries) if c.op is Op.MOVE}
        if (live := self._live.get(new.id)) and new.id not in moved:
            new = replace(new, before=live.before, after=live.after)
            return [new if each is live else each for each in self.live.entries]

        entries = [each for each in self.live.entries if each.id != new.id]
        places = {each.id: at for at, each in enumerate(entries) if each.id not in moved}
        above = then[: self.old.entries.index(old)]
        anchor = next((each for each in reversed(above) if each.id in places), None)
        at = places[anchor.id] + 1 if anchor else 0
        if anchor:
            # The entry above may have taken over the blank lines that end a list.
            upper = entries[at - 1]
            if len(upper.after) > len(anchor.after):
                entries[at - 1] = replace(upper, after=anchor.after)
                new = replace(new, after=upper.after)
        return [*entries[:at], new, *entries[at:]]

    def _line(self, old: EntryData) -> list[str]:
        return line_of(old.id, self.live.revoked)

    def _restored(self, old: EntryData) -> EntryData:
        if old.id in self.live.revoked and self._is_unchanged(old):
            return replace(self._live[self._now[old.id]], before=old.before, after=old.after)
        return replace(old, id=self._now[old.id])

    def _is_unchanged(self, old: EntryData) -> bool:
        live = self._live.get(self._now[old.id])
        return live is not None and _content(live) == _content(old)

    def _holder_of(self, old: EntryData) -> EntryData | None:
        """The newer entry that has its file's path, its key or, in Markdown, its words."""
        taken, wording = set(self._now.values()), wording_of(self.kind, old)
        for each in self.live.entries:
            is_free = each.id not in taken and each.path == old.path
            if is_free and (old.path or wording_of(self.kind, each) == wording):
                return each
        return None

    def _find_stand_ins(self) -> None:
        """Someone may have written a revoked entry anew. A lock passes to an heir alone."""
        for old in self.old.entries:
            *revoked, heir = self._line(old)
            if not revoked or heir in self._live or revoked[-1] in self.live.locked:
                continue
            if not self.obstacle(old) and (holder := self._holder_of(old)):
                self._now[old.id] = holder.id


def _content(entry: EntryData) -> EntryData:
    return replace(entry, id="", revision="", before="", after="")
