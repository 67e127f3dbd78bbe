"""Finding what an export must not say of other people."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import chain

from governance.compliance.models import SubjectRequest
from governance.compliance.rights import offers, scan
from governance.compliance.rights.identifiers import Identifiers, Use
from memory.records.models import Record
from memory.text.detectors import personal_data, streets
from memory.text.mentions.directory import Directory
from memory.text.mentions.distinctiveness import grade, names_someone
from memory.text.mentions.finder import Mentions
from memory.text.mentions.spellings import name_parts
from memory.text.spans import Span
from memory.workspaces.models import Identifier


class OtherPeople:
    """Mentions of other subjects. Their ordinary words and short numbers are anybody's."""

    def __init__(self, request: SubjectRequest, own: Identifiers) -> None:
        self.own = Mentions({each.id: each.text for each in own.counting})
        self.own_or_offered = Mentions(
            {
                key: each.text
                for key, each in own.known.items()
                if each.use is not Use.DECLINED and not each.needs_a_capital
            }
        )
        self.withheld = Mentions({words: words for words in request.withheld})
        others = request.workspace.subjects.filter(erased_at=None).exclude(id=request.subject_id)
        known = Identifier.objects.filter(subject__in=others).values_list("text", flat=True)
        self.directory = Directory(chain(others.values_list("external_id", flat=True), known))
        self._names_of = cache(self._read_names_of)

    def finder(self, item: Iterable[str], owner: str) -> Callable[[str], list[Span]]:
        """For any part of an item. It takes all of the item's texts, sent or not."""
        # Once someone is named in full, an item goes on with a first name or surname alone.
        named = {span.label for text in item for span in self._known_in(text)}
        parts = {part: part for name in named for part in name_parts(name)}
        return partial(self._find, Mentions(parts) if parts else None, owner)

    def _find(self, parts: Mentions | None, owner: str, text: str) -> list[Span]:
        """In ``owner``'s own record, a first name alone is theirs too, as is any number."""
        doubtful = [s for s in parts.find(text) if text[s.start].isupper()] if parts else []
        spans = self._known_in(text)
        if owner:
            spans += (s for s in self._names_of(owner).find(text) if not text[s.start].islower())
            doubtful += [*personal_data.find(text), *streets.find(text)]
        spans += _outside(doubtful, self.own_or_offered, text)
        return _outside(spans, self.own, text) + self.withheld.find(text)

    def _known_in(self, text: str) -> list[Span]:
        found = self.directory.find(text)
        return [s for s in found if names_someone(grade(s.label), text[s.start : s.end])]

    def _read_names_of(self, owner: str) -> Mentions:
        """Those that were reported, and those that the owner's own records give."""
        known = set(Identifier.objects.filter(subject=owner).values_list("text", flat=True))
        theirs = Record.objects.filter(scope__subject=owner)
        for page in scan.in_pages(theirs.values_list("id", "key", "text", "metadata")):
            known.update(value for row in page for value, _ in offers.identifiers_in(*row[1:]))
        full = {text: text for text in known if name_parts(text)}
        return Mentions(full | {part: part for text in full for part in name_parts(text)})


def _outside(spans: list[Span], mentions: Mentions, text: str) -> list[Span]:
    kept = mentions.find(text) if spans else []
    return [s for s in spans if not any(each.holds(s) for each in kept)]
