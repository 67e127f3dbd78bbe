"""What an officer is shown of each item: its text once, however many rows hold it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial

from django.utils.html import format_html
from django.utils.safestring import SafeString

from governance.compliance.models import EXPORTS, Item, RequestType, SubjectRequest, Undecided, Why
from governance.compliance.rights import item_groups, readable
from governance.compliance.rights.export_items import Extractor
from governance.compliance.rights.identifiers import Identifiers, Use
from governance.compliance.rights.item_details import Described, described
from governance.compliance.rights.scan import texts_in
from memory.documents.models import Entry, EntryRevision
from memory.records.models import Record
from memory.runs.models import Checkpoint
from memory.text.spans import Span
from memory.web.highlight import Mark, MarkedText
from memory.workspaces.models import Subject

EXCERPT_CHARACTERS = 300
MOST_EXCERPTS = 3
#: In someone else's data, each match is a word that the officer agrees to take.
MOST_EXCERPTS_OF_MENTIONS = 12
_LEAD_CHARACTERS = 80
_MOST_ROWS_READ = 8
_CORRECTABLE = {Record._meta.label: "text", EntryRevision._meta.label: "body"}


@dataclass
class Previewed:
    """``item`` is the first row of its group, and stands for the rest."""

    item: Item
    rows: list[Item]
    search: Identifiers
    kind: str = ""
    #: The document that an entry is in.
    document: str = ""
    #: Each excerpt, with its matches marked.
    excerpts: dict[str, SafeString] = field(default_factory=dict)
    _left_unshown: bool = False
    #: Words that are marked but do not count: they were declined, or wait for a decision.
    staying: list[str] = field(default_factory=list)
    #: Its whole main text, if it is of a kind that can be corrected.
    text: str | None = None
    #: For an export, exactly what of it is sent.
    sent: list[str] | None = None
    #: The other person whose data it is.
    owner: Subject | None = None

    @property
    def noun(self) -> str:
        return item_groups.group_noun(self.item.group, self.item.model)

    @property
    def included(self) -> bool:
        return any(row.included for row in self.rows)

    @property
    def undecided(self) -> str:
        return next((row.undecided for row in self.rows if row.undecided), "")

    @property
    def why_undecided(self) -> str:
        return Undecided(self.undecided).label

    @property
    def has_more_matches(self) -> bool:
        is_unread = len(self.rows) > _MOST_ROWS_READ
        return self.item.why == Why.MENTION and (self._left_unshown or is_unread)

    @property
    def effect_of_erasure(self) -> str:
        if self.owner and self.owner.held_at:
            return "Kept whole: its owner is under a legal hold"
        if self._goes_whole:
            return "Deleted whole"
        if self.item.why == Why.DERIVED:
            is_record = self.item.model == Record._meta.label
            return "Deleted whole" if is_record else "Stays, for the reviewers to look at"
        return "Some marked words go" if self.staying else "Only the marked words go"

    @property
    def _goes_whole(self) -> bool:
        return any(e.why == Why.TAGGED or e.model == Checkpoint._meta.label for e in self.rows)

    @property
    def is_cut(self) -> bool:
        """An erasure takes words out of it, and leaves the rest."""
        return self.item.why == Why.MENTION and not self._goes_whole

    @property
    def identifiers(self) -> list[str]:
        return sorted({each for row in self.rows for each in row.identifiers})

    def read(self, row: Described) -> None:
        if self.text is None and row.item.model in _CORRECTABLE:
            self.text = row.values.get(_CORRECTABLE[row.item.model])
        if row.item.model == Record._meta.label:
            self.kind = row.context["kind"]
        text = row.text(self.search.mentions)
        spans = sorted(self.search.mentions.find(text))
        if row.item.why != Why.MENTION:
            self._show(text, _windows(text, spans[:1]), _marks(spans), MOST_EXCERPTS)
            return
        # An item that asks is shown as it would be if it were chosen.
        is_asking = self.undecided and not self.included
        obstacle = partial(self.search.obstacle, row.item.group, row.item.owner, text)
        going = [
            each
            for each in spans
            if (obstacle(each) is not Use.DECLINED if is_asking else obstacle(each) is None)
        ]
        taken = {at for each in going for at in range(each.start, each.end)}
        staying = [each for each in spans if not taken.issuperset(range(each.start, each.end))]
        self.staying = [*dict.fromkeys([*self.staying, *(text[e.start : e.end] for e in staying)])]
        if self.search.request.type == RequestType.ERASURE and self.is_cut:
            marks = _marks(going) + _marks(staying, "stays")
        else:
            marks = _marks(spans)
        windows = list(_windows(text, spans))
        if staying and len(windows) > MOST_EXCERPTS_OF_MENTIONS:
            # These are the ones to decide on.
            windows[:0] = _windows(text, staying)
        self._show(text, windows, marks, MOST_EXCERPTS_OF_MENTIONS)

    def _show(
        self, text: str, windows: Iterable[tuple[int, int]], marks: list[Mark], most: int
    ) -> None:
        for start, end in windows:
            before, after = "…" * (start > 0), "…" * (end < len(text))
            excerpt = before + text[start:end] + after
            if not excerpt or excerpt in self.excerpts:
                continue
            if len(self.excerpts) >= most:
                self._left_unshown = True
                return
            within = (replace(e, start=max(e.start - start, 0), end=e.end - start) for e in marks)
            marked = MarkedText(text[start:end], within).html()
            self.excerpts[excerpt] = format_html("{}{}{}", before, marked, after)


def previewed(request: SubjectRequest, firsts: Sequence[Item]) -> list[Previewed]:
    search, rows = Identifiers(request), defaultdict(list)
    for item in request.items.filter(group__in=[each.group for each in firsts]).order_by("-id"):
        rows[item.group].append(item)
    owners = request.workspace.subjects.in_bulk({each.owner for each in firsts})
    shown = {
        e.group: Previewed(e, rows[e.group], search, owner=owners.get(e.owner)) for e in firsts
    }
    for entry, document in Entry.objects.filter(id__in=shown).values_list("id", "document__name"):
        shown[entry].document = document
    # Approved text is what an officer knows best, and the newest of it comes first.
    telling = [
        row
        for group in rows.values()
        for row in sorted(group, key=lambda row: row.model not in _CORRECTABLE)[:_MOST_ROWS_READ]
    ]
    for row in described(telling, with_recipients=False):
        shown[row.item.group].read(row)
    if request.type in EXPORTS:
        _add_what_is_sent(request, shown)
    return list(shown.values())


def _add_what_is_sent(request: SubjectRequest, shown: dict[str, Previewed]) -> None:
    """For an item that is left out, what choosing it would send."""
    chosen = {key: each.identifiers for key, each in shown.items() if not each.included}
    supposing = copy(request)
    supposing.accepted = request.accepted | chosen
    extractor = Extractor(supposing)
    for each in shown.values():
        each.sent = []
    rows = [row for each in shown.values() for row in each.rows if row.included == each.included]
    for row in described(
        [r for r in rows if r.group != item_groups.REPLIES], with_recipients=False
    ):
        values = extractor.values_of(row, attach=lambda *_: None) or {}
        sent = shown[row.item.group].sent
        assert sent is not None
        conversation = {"window": values.pop("window", [])}
        said = [
            ": ".join(filter(None, line)) for line in readable.lines(conversation, user="The user")
        ]
        sent += [
            text
            for text in dict.fromkeys(texts_in([*values.values(), said], with_keys=False))
            if text not in sent
        ]


def _marks(spans: Iterable[Span], css: str = "warn") -> list[Mark]:
    return [Mark(start, end, "mark", css) for start, end, _ in spans]


def _windows(text: str, spans: Sequence[Span]) -> Iterator[tuple[int, int]]:
    """As many as it takes to show each span whole. With no span, the text's beginning."""
    end = -1
    for first, last in [(each.start, each.end) for each in spans] or [(0, 0)]:
        if last > end:
            start = max(0, min(first - _LEAD_CHARACTERS, len(text) - EXCERPT_CHARACTERS))
            end = max(start + EXCERPT_CHARACTERS, last)
            yield start, end
