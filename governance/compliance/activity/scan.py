"""Going back through a search's events: the database's, and then the archive's."""

import re
from collections.abc import Collection, Iterator
from datetime import date
from typing import NamedTuple, Self

from audit import read_log
from audit.errors import Invalid
from audit.models import Event
from governance.compliance.activity.selectors import Search

#: One page reads at most this much of the archive, and then offers to go on.
MOST_FILES = 1_000
MOST_EVENTS = 50_000
_PER_QUERY = 500
_CURSOR = re.compile(r"([0-9]{1,18})(?:-([0-9]{1,18}))?")


class Cursor(NamedTuple):
    """A place in the log. It has the leaf too, so it holds when its event is archived."""

    #: 0 in the archive.
    id: int
    leaf: int | None

    @property
    def text(self) -> str:
        return f"{self.id}" if self.leaf is None else f"{self.id}-{self.leaf}"

    @classmethod
    def of(cls, event: Event) -> Self:
        return cls(event.id or 0, event.leaf)

    @classmethod
    def parse(cls, text: str) -> Self | None:
        parts = _CURSOR.fullmatch(text)
        return cls(int(parts[1]), int(parts[2]) if parts[2] else None) if parts else None


class Scan:
    """Events, newest first, with one of the archive's files in memory at a time.

    Afterwards, it tells what it did not examine.
    """

    def __init__(
        self,
        search: Search,
        before: Cursor | None = None,
        *,
        names: Collection[str] = (),
        is_bounded: bool = True,
    ) -> None:
        self._search, self._before = search, before
        self._names, self._is_bounded = names, is_bounded
        #: Why each of the files that could not be read could not.
        self.unread: list[str] = []
        #: If it stopped short: where to go on, and the day that it had reached.
        self.stopped_at: Cursor | None = None
        self.reached: date | None = None

    def __iter__(self) -> Iterator[Event]:
        leaf = self._before.leaf if self._before else None
        for event in self._live():
            # It may be archived before the files are read, and must not come twice.
            if event.leaf is not None:
                leaf = event.leaf if leaf is None else min(leaf, event.leaf)
            yield event
        yield from self._archived(leaf)

    def _live(self) -> Iterator[Event]:
        found = self._search.live_events
        if self._names:
            found = found.filter(name__in=self._names)
        rest = found.filter(id__lt=self._before.id) if self._before else found
        while batch := list(rest[:_PER_QUERY]):
            yield from batch
            if len(batch) < _PER_QUERY:
                return
            rest = found.filter(id__lt=batch[-1].id)

    def _archived(self, before_leaf: int | None) -> Iterator[Event]:
        search, examined = self._search, 0
        reader = read_log.SegmentReader(since=search.since, until=search.until, names=self._names)
        segments = read_log.segments(search.workspace_id, before_leaf=before_leaf)
        for files, segment in enumerate(segments):
            if self._is_bounded and (files >= MOST_FILES or examined >= MOST_EVENTS):
                self.stopped_at, self.reached = Cursor(0, segment.end), reader.reached
                return
            try:
                events = reader.events(segment)
            except Invalid as error:
                self.unread.append(str(error))
                # An archive that is out of reach may take seconds to fail for each file.
                examined += MOST_EVENTS // 3 + 1
                continue
            # Passing over an event of another day is cheap, but not free.
            examined += max(len(events), (segment.end - segment.start) // 20)
            for event in events:
                is_older = before_leaf is None or (event.leaf or 0) < before_leaf
                if is_older and search.condition.holds(event):
                    yield event
