"""What a request searches for, and where each match counts with nobody having chosen it.

An agent can report anything as an identifier. So its word alone never changes what it could not
change by a proposal to its own document, and nobody's ordinary word reaches other people's data.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from governance.compliance.models import SubjectRequest, Undecided
from governance.compliance.rights.longer_names import LongerNames
from memory.documents.models import Document, Entry
from memory.text.mentions import distinctiveness
from memory.text.mentions.distinctiveness import Grade
from memory.text.mentions.finder import Mentions
from memory.text.mentions.fold import folded
from memory.text.mentions.phone_forms import digits_of
from memory.text.mentions.spellings import is_name
from memory.text.spans import Span
from memory.workspaces.models import Subject

#: In ``accepted``, it stands for every item or every identifier.
EVERY = "*"
#: Stands for the reporter of an id that no agent can be shown to have made up, or not to have.
AN_AGENT = "agt_unknown"


class Use(StrEnum):
    COUNTS = "counts"
    DECLINED = "declined"
    #: These two count only once the officer accepts them.
    LATE = "late"
    OFFERED = "offered"


@dataclass(frozen=True)
class Known:
    """Something that the subject is known by."""

    id: str
    text: str
    #: Empty for their own id.
    reporter: str
    #: The agents on whose word it rests. Empty if a person gave it.
    agents: frozenset[str]
    use: Use
    #: It was offered, or came late.
    needs_accepting: bool = False
    was_offered: bool = False

    @cached_property
    def grade(self) -> Grade:
        return distinctiveness.grade(self.text)

    @property
    def is_waiting(self) -> bool:
        return self.use in (Use.LATE, Use.OFFERED)

    @property
    def needs_a_capital(self) -> bool:
        """A guessed name that is an ordinary word too. A person who types it means any spelling."""
        return self.was_offered and bool(self.agents) and self.grade is Grade.ORDINARY

    @cached_property
    def is_an_offered_name(self) -> bool:
        """A first name or surname alone, whether or not it has been accepted since."""
        plain = folded(self.text)
        return self.was_offered and is_name(plain) and len(plain.split()) == 1

    @property
    def is_telling(self) -> bool:
        """Neither an ordinary word, nor a first name or surname that has only been offered."""
        is_a_guess = self.is_an_offered_name and self.use is not Use.COUNTS
        return self.grade is not Grade.ORDINARY and not is_a_guess

    @property
    def kind(self) -> str:
        """What it is, for a receipt, which must not say more."""
        plain = folded(self.text)
        kinds = {
            "e-mail address": "@" in plain,
            "customer id": not (self.reporter or self.was_offered),
            "phone or other long number": digits_of(plain),
            "ordinary word or short number": self.grade is Grade.ORDINARY and not self.was_offered,
            "name": is_name(plain),
        }
        return next((kind for kind, fits in kinds.items() if fits), "address or reference")


class _Guard(NamedTuple):
    """Of something that steers agents."""

    is_locked: bool
    agents: frozenset[str]


class Identifiers:
    def __init__(self, request: SubjectRequest) -> None:
        self.request = request
        self.known = {each.id: each for each in _known(request)}
        self._guards: dict[str, _Guard | None] = {}

    @property
    def counting(self) -> list[Known]:
        return [each for each in self.known.values() if each.use is Use.COUNTS]

    @cached_property
    def mentions(self) -> Mentions:
        """Of all, so that the officer sees what accepting one would reach."""
        return _mentions_of(self.known.values())

    @cached_property
    def telling_mentions(self) -> Mentions:
        """For rows that no officer could judge by reading them, and that are costly to read."""
        telling = [each for each in self.known.values() if each.is_telling]
        return self.mentions if len(telling) == len(self.known) else _mentions_of(telling)

    @cached_property
    def longer_names(self) -> LongerNames:
        theirs = {each.id for each in self.counting}
        return LongerNames(self.request, self.mentions, theirs)

    def without_inner_offers(self, found: Iterable[tuple[str, Span]]) -> list[tuple[str, Span]]:
        """A surname inside a full name is no mention of its own, and needs no decision."""
        mentions = [each for each in found if not self._is_someone_elses(*each)]
        settled = defaultdict(list)
        for text, span in mentions:
            if not self.known[span.label].is_waiting:
                settled[text].append(span)
        return [
            (text, span)
            for text, span in mentions
            if self.known[span.label].use is not Use.OFFERED
            or not any(each.holds(span) for each in settled[text])
        ]

    def obstacle(self, group: str, owner: str, text: str, span: Span) -> Use | Undecided | None:
        """Why this mention in someone else's item does not count, if it does not."""
        known, mention = self.known[span.label], text[span.start : span.end]
        if known.use is Use.DECLINED or self._is_someone_elses(text, span):
            return Use.DECLINED
        if {known.id, EVERY}.intersection(self._chosen_for(group)):
            return None
        if known.is_waiting:
            return known.use
        if is_name(folded(known.text)) and self.longer_names.may_claim(owner, text, span):
            return Undecided.SOMEONE_ELSE
        if not distinctiveness.names_someone(known.grade, mention):
            return Undecided.ORDINARY
        guard = self._guard(group) if known.agents and self.request.alters_data else None
        if guard is None:
            return None
        if guard.is_locked:
            return Undecided.LOCKED
        if not guard.agents <= known.agents:
            return Undecided.OTHER_AGENT
        return Undecided.ORDINARY if distinctiveness.may_be_a_foreign_word(mention) else None

    def obstacles(
        self, group: str, owner: str, found: Iterable[tuple[str, Span]]
    ) -> set[Use | Undecided | None]:
        """Of all an item's mentions. A word inside one that counts goes with it, and has none."""
        judged = [(text, span, self.obstacle(group, owner, text, span)) for text, span in found]
        counting = defaultdict(list)
        for text, span, obstacle in judged:
            if obstacle is None:
                counting[text].append(span)
        return {
            obstacle
            for text, span, obstacle in judged
            if obstacle is None or not any(each.holds(span) for each in counting[text])
        }

    def obstacle_to_evidence(self, group: str, proposer: str | None) -> Undecided | None:
        """The same for an entry that only its proposer's evidence ties to the subject."""
        guard = self._guard(group) if proposer and not self._is_chosen(group) else None
        if guard and guard.is_locked:
            return Undecided.LOCKED
        return Undecided.OTHER_AGENT if guard and not guard.agents <= {proposer} else None

    def finder(self, group: str = "", owner: str = "") -> Callable[[str], list[Span]]:
        """Gives the mentions that count in this item's texts."""

        def find(text: str) -> list[Span]:
            spans = self.mentions.find(text)
            return [span for span in spans if not self.obstacle(group, owner, text, span)]

        return find

    def forget_locks(self) -> None:
        self._guards.clear()

    def _is_someone_elses(self, text: str, span: Span) -> bool:
        """The "Brown" of Mark Brown is not the one in "Lucy Brown", who is known too."""
        return self.known[span.label].is_an_offered_name and self.longer_names.holds(text, span)

    def _is_chosen(self, group: str) -> bool:
        return group in self.request.accepted or EVERY in self.request.accepted

    def _chosen_for(self, group: str) -> Collection[str]:
        return self.request.accepted.get(group) or self.request.accepted.get(EVERY) or ()

    def _guard(self, group: str) -> _Guard | None:
        if group not in self._guards:
            self._guards[group] = _guard_of(group)
        return self._guards[group]


def _guard_of(group: str) -> _Guard | None:
    prefix, is_locked = group.partition("_")[0], False
    if prefix in ("wsp", "agt"):  # the policy and agents' names, which only admins change
        return _Guard(True, frozenset())
    if prefix == "ent" and (entry := Entry.objects.filter(id=group).first()):
        prefix, group, is_locked = "doc", entry.document_id, entry.locked
    if prefix != "doc":
        return None
    served_to = Document.agents.through.objects.filter(document=group)
    return _Guard(is_locked, frozenset(served_to.values_list("agent", flat=True)))


def _known(request: SubjectRequest) -> list[Known]:
    subject = request.subject
    if subject.erased_at:
        return []

    def use(key: str, waiting: Use | None) -> Use:
        if key in request.excluded:
            return Use.DECLINED
        return waiting if waiting and key not in request.accepted else Use.COUNTS

    agents, offered = agents_using(subject), {key for key, *_ in request.offers}
    found = [Known(subject.id, subject.external_id, "", agents, use(subject.id, None))]
    for each in subject.identifiers.order_by("created_at", "id"):
        is_late = each.is_agents_word and each.created_at > request.created_at
        word_of = frozenset([each.reporter] if each.is_agents_word else [])
        reporter, its_use = (
            each.vouched_by or each.reporter,
            use(each.id, Use.LATE if is_late else None),
        )
        found.append(
            Known(each.id, each.text, reporter, word_of, its_use, is_late, each.id in offered)
        )
    taken = {each.id for each in found} | {folded(each.text) for each in found}
    return found + [
        Known(
            key,
            text,
            agent,
            frozenset([agent]),
            use(key, Use.OFFERED),
            needs_accepting=True,
            was_offered=True,
        )
        for key, text, agent in request.offers
        if key not in taken and folded(text) not in taken
    ]


def agents_using(subject: Subject) -> frozenset[str]:
    """Those that use its id. One of them may have made it up, so it is their word too."""
    used = subject.scopes.values_list("agent").union(
        subject.runs.values_list("agent"), subject.identifiers.values_list("reporter")
    )
    # With none, nothing shows that a person chose it.
    return frozenset(key for (key,) in used if key.startswith("agt_")) or frozenset([""])


def _mentions_of(known: Collection[Known]) -> Mentions:
    capitalised = {each.id for each in known if each.needs_a_capital}
    return Mentions({each.id: each.text for each in known}, capitalised)
