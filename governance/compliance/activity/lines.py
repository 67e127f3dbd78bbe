"""One page of the Activity list, on which the events of one look are one line."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta

from audit.models import Event
from governance.compliance.activity.scan import Cursor
from memory.web.pagination import PAGE_SIZE
from memory.workspaces.events import SUBJECT_VIEWED

#: Others' events can land among those of a look. A full page peers this far on for its rest.
_PEEK_EVENTS = 200
_PEEK_TIME = timedelta(seconds=5)


@dataclass
class Line:
    by_target: dict[str, Event] = field(default_factory=dict)

    @property
    def events(self) -> list[Event]:
        return list(self.by_target.values())


class LinePage:
    def __init__(self, events: Iterable[Event], *, folds: bool = True) -> None:
        self.lines: list[Line] = []
        self._folds = folds
        self._looks: dict[str, Line] = {}
        #: For each look that began before the page was full, its oldest event so far.
        self._open: dict[str, Event] = {}
        self._last: Event | None = None

        beyond: list[Event] = []
        for event in events:
            if len(self.lines) < PAGE_SIZE or self._look_of(event) in self._open:
                for each in (*beyond, event):
                    self._add(each)
                beyond.clear()
                continue
            beyond.append(event)
            is_near = any(each.at - event.at < _PEEK_TIME for each in self._open.values())
            if not is_near or len(beyond) > _PEEK_EVENTS:
                break
        self.following = Cursor.of(self._last) if beyond and self._last else None

    def _look_of(self, event: Event) -> str:
        return event.correlation if self._folds and event.name == SUBJECT_VIEWED.name else ""

    def _add(self, event: Event) -> None:
        look, self._last = self._look_of(event), event
        if look and (look in self._open or len(self.lines) < PAGE_SIZE):
            self._open[look] = event
        if (line := self._looks.get(look)) is None:
            self.lines.append(line := Line())
            if look:
                self._looks[look] = line
        line.by_target.setdefault(event.target, event)
