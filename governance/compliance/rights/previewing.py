"""What an officer is shown of each item."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString

from governance.compliance.models import Item, SubjectRequest
from governance.compliance.rights import search
from governance.compliance.rights.describing import described
from memory.text.identifiers import Mentions
from memory.web.marking import Mark, MarkedText

EXCERPT_CHARACTERS = 300
_LEAD_CHARACTERS = 80


@dataclass(frozen=True)
class Previewed:
    item: Item
    noun: str
    excerpt: str
    marks: Sequence[Mark]
    #: Its whole main text, if it is of a kind that can be corrected.
    text: str | None

    @property
    def html(self) -> SafeString:
        return MarkedText(self.excerpt, self.marks).html()


def previewed(request: SubjectRequest, items: Sequence[Item]) -> list[Previewed]:
    mentions = Mentions({each.id: each.text for each in search.identifiers_of(request.subject)})
    shown = []
    for each in described(items):
        text = each.text
        start = max(
            0, min((span.start for span in mentions.find(text)), default=0) - _LEAD_CHARACTERS
        )
        end = start + EXCERPT_CHARACTERS
        excerpt = ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
        marks = [Mark(span.start, span.end, "mark", "warn") for span in mentions.find(excerpt)]
        main = {"record": "text", "entry revision": "body"}.get(each.noun, "")
        shown.append(Previewed(each.item, each.noun, excerpt, marks, each.values.get(main)))
    return shown
