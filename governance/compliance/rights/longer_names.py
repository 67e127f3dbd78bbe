"""Other people whose names hold the subject's, as "Ann Lee-Weber" holds "Ann Lee" and "Ann"."""

from functools import cache, cached_property, lru_cache

from django.db.models import F

from governance.compliance.models import SubjectRequest
from governance.compliance.rights import scan
from memory.text.mentions.finder import Mentions
from memory.text.mentions.fold import folded, tokens_in
from memory.text.mentions.spellings import is_name, name_parts
from memory.text.spans import Span
from memory.workspaces.models import Identifier


class LongerNames:
    def __init__(self, request: SubjectRequest, own: Mentions, counting: set[str]) -> None:
        """``counting`` has those labels of ``own`` that are settled as the subject's."""
        self.request, self.own, self.counting = request, own, counting
        self._names_in = lru_cache(maxsize=1)(self._find_names_in)
        self._names_of = cache(self._read_names_of)
        self._held_by = cache(self._find_held_by)

    @cached_property
    def likely(self) -> set[str]:
        """Other subjects' identifiers that may hold one of the subject's."""
        others = Identifier.objects.filter(subject__workspace=self.request.workspace_id)
        texts = others.exclude(subject=self.request.subject_id).values_list("text", F("text"))
        return set(scan.keys_matching(texts, self.own.prefilter))

    def holds(self, text: str, span: Span) -> bool:
        """Some of this mention is part of such a name, as in "Tom Lee, Ann and I"."""
        others = self._names_in(text)[1] if self.likely else []
        return any(e.start < span.end and span.start < e.end and not span.holds(e) for e in others)

    def may_claim(self, owner: str, text: str, span: Span) -> bool:
        """This mention, in ``owner``'s data, is part of such a name or may be short for one."""
        if not self.likely:
            return False
        if self.holds(text, span):
            return True
        theirs, others = self._names_in(text)
        # A first name inside the subject's full name is as sure as that is.
        whole = max((e for e in [span, *theirs] if e.holds(span)), key=lambda e: e.end - e.start)
        names = self._names_of(owner) if owner else set()
        if _words_in(text[whole.start : whole.end]) == 1:
            names = names | {each.label for each in others}
        return any(whole.label in self._held_by(name) for name in names)

    @cached_property
    def _others(self) -> Mentions:
        names = {each for each in self.likely if "@" in each or is_name(folded(each))}
        names.update(*map(name_parts, list(names)))
        return Mentions({each: each for each in names})

    def _find_names_in(self, text: str) -> tuple[list[Span], list[Span]]:
        """The subject's, and other people's."""
        theirs = [span for span in self.own.find(text) if span.label in self.counting]
        taken = {span[:2] for span in theirs}
        return theirs, [span for span in self._others.find(text) if span[:2] not in taken]

    def _read_names_of(self, owner: str) -> set[str]:
        known = Identifier.objects.filter(subject=owner).values_list("text", flat=True)
        return self.likely.intersection(known)

    def _find_held_by(self, name: str) -> set[str]:
        """The labels of the subject's names that it is longer than."""
        spans = self.own.find(name) if is_name(folded(name)) else []
        return {s.label for s in spans if _words_in(name[s.start : s.end]) < _words_in(name)}


def _words_in(name: str) -> int:
    return len(tokens_in(folded(name)))
