"""Finding the other subjects whom an export must not name."""

from functools import cache
from itertools import chain

from governance.compliance.models import SubjectRequest
from governance.compliance.rights.identifiers import Identifiers
from memory.text.mentions.directory import Directory
from memory.text.mentions.distinctiveness import grade, names_someone
from memory.text.mentions.finder import Mentions
from memory.text.mentions.fold import folded
from memory.text.mentions.spellings import is_name
from memory.text.spans import Span
from memory.workspaces.models import Identifier


class OtherPeople:
    """Mentions of other subjects. Their ordinary words and short numbers are anybody's."""

    def __init__(self, request: SubjectRequest, own: Identifiers) -> None:
        self.own = Mentions({each.id: each.text for each in own.counting})
        others = request.workspace.subjects.filter(erased_at=None).exclude(id=request.subject_id)
        known = Identifier.objects.filter(subject__in=others).values_list("text", flat=True)
        self.directory = Directory(chain(others.values_list("external_id", flat=True), known))
        self._names_of = cache(self._read_names_of)

    def find(self, text: str, owner: str = "") -> list[Span]:
        """In a sentence from ``owner``'s own record, their first name alone is theirs too."""
        spans = [
            s
            for s in self.directory.find(text)
            if names_someone(grade(s.label), text[s.start : s.end])
        ]
        if owner:
            spans += (s for s in self._names_of(owner).find(text) if not text[s.start].islower())
        mine = self.own.find(text) if spans else []
        return [s for s in spans if not any(m.start <= s.start and s.end <= m.end for m in mine)]

    def _read_names_of(self, owner: str) -> Mentions:
        known = Identifier.objects.filter(subject=owner).values_list("text", flat=True)
        words = (
            word
            for text in known
            if is_name(folded(text))
            for word in text.replace(",", " ").split()
        )
        return Mentions({word: word for word in words if len(word) > 2 and not word.islower()})
