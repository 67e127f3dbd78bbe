"""What an officer is shown of each item: its text once, however many rows hold it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.utils.safestring import SafeString

from governance.compliance.models import Item, SubjectRequest
from governance.compliance.rights import item_groups, search
from governance.compliance.rights.item_details import Described, described
from memory.documents.models import EntryRevision
from memory.records.models import Record
from memory.text.detectors.mentions import Mentions
from memory.web.highlight import Mark, MarkedText

EXCERPT_CHARACTERS = 300
MOST_EXCERPTS = 3
_LEAD_CHARACTERS = 80
_MOST_ROWS_READ = 8
_CORRECTABLE = {Record._meta.label: "text", EntryRevision._meta.label: "body"}


@dataclass
class Previewed:
    """``item`` is the first row of its group, and stands for the rest."""

    item: Item
    rows: list[Item]
    mentions: Mentions
    kind: str = ""
    excerpts: list[str] = field(default_factory=list)
    #: Its whole main text, if it is of a kind that can be corrected.
    text: str | None = None

    @property
    def noun(self) -> str:
        return item_groups.group_noun(self.item.group, self.item.model)

    @property
    def included(self) -> bool:
        return any(row.included for row in self.rows)

    @property
    def identifiers(self) -> list[str]:
        return sorted({each for row in self.rows for each in row.identifiers})

    @property
    def html(self) -> list[SafeString]:
        def marks(text: str) -> list[Mark]:
            return [Mark(start, end, "mark", "warn") for start, end, _ in self.mentions.find(text)]

        return [MarkedText(text, marks(text)).html() for text in self.excerpts]

    def read(self, row: Described) -> None:
        if self.text is None and row.item.model in _CORRECTABLE:
            self.text = row.values.get(_CORRECTABLE[row.item.model])
        if row.item.model == Record._meta.label:
            self.kind = row.context["kind"]
        excerpt = _excerpt(row.text, self.mentions)
        if excerpt and excerpt not in self.excerpts and len(self.excerpts) < MOST_EXCERPTS:
            self.excerpts.append(excerpt)


def previewed(request: SubjectRequest, firsts: Sequence[Item]) -> list[Previewed]:
    mentions, rows = search.mentions_of(request.subject), defaultdict(list)
    for item in request.items.filter(group__in=[each.group for each in firsts]).order_by("-id"):
        rows[item.group].append(item)
    shown = {each.group: Previewed(each, rows[each.group], mentions) for each in firsts}
    # Approved text is what an officer knows best, and the newest of it comes first.
    telling = [
        row
        for group in rows.values()
        for row in sorted(group, key=lambda row: row.model not in _CORRECTABLE)[:_MOST_ROWS_READ]
    ]
    for row in described(telling, with_recipients=False):
        shown[row.item.group].read(row)
    return list(shown.values())


def _excerpt(text: str, mentions: Mentions) -> str:
    first = min((span.start for span in mentions.find(text)), default=0)
    start = max(0, min(first - _LEAD_CHARACTERS, len(text) - EXCERPT_CHARACTERS))
    end = start + EXCERPT_CHARACTERS
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
