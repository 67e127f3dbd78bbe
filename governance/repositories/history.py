"""The approved texts that a checkout may hold, and the proposals that lead from one to another."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self

from rapidfuzz.distance import Indel

from governance.proposals import revisions
from governance.proposals.models import Proposal, Purpose, Status
from governance.repositories.contents import Contents, Stamps, stamps_of
from memory.documents.models import Document
from memory.documents.revocations import Revocations
from memory.documents.snapshots import snapshot
from memory.errors import Refusal
from memory.formats.entries import EntryData, Kind
from memory.formats.merge import merge
from memory.formats.three_way import lies_between, rebased
from memory.workspaces.models import Agent

#: A checkout that is further behind than this is not recognised.
VERSIONS_BACK = 100
_MERGES_TRIED = 300


@dataclass(frozen=True)
class State:
    """A document as it is, was, or would be. One that is not there has None for its entries."""

    kind: Kind
    path: str
    entries: Sequence[EntryData] | None
    encoding: str
    #: Its number, if it is exactly a version.
    version: int | None = None

    @classmethod
    def of(cls, document: Document, path: str, number: int | None = None) -> Self:
        found = snapshot(document, number)
        # The live one is as agents get it. An older one is as it was, revoked entries and all.
        entries = found.servable if found.number == document.version else found.entries
        return cls(Kind(document.kind), path, entries, document.encoding, found.number)

    @cached_property
    def contents(self) -> Contents:
        if self.entries is None:
            return Contents(self.kind, self.path, {})
        return Contents.of(self.kind, self.path, self.entries, self.encoding)

    @property
    def stamps(self) -> Stamps:
        return stamps_of(self.kind, self.entries or (), self.encoding)

    def after(self, proposal: Proposal) -> Self | None:
        """None if the proposal does not fit here."""
        if not proposal.changes_text:
            return replace(self, entries=None, version=None)
        if (proposal.current.base_version == 0) != (self.entries is None):
            return None
        revision, entries = proposal.current, self.entries or ()
        base = revisions.base_of(proposal, revision).entries
        changes = rebased(self.kind, revisions.changes_of(revision), base, entries)
        with suppress(Refusal):
            return replace(
                self,
                path=revision.path if revision.moved_from else self.path,
                entries=merge(self.kind, entries, changes).entries,
                encoding=revision.encoding or self.encoding,
                version=None,
            )
        return None


def approved_states(agent: Agent, document: Document, path: str) -> Iterator[State]:
    """The newest first: the live version, and each older one with the agent's later proposals.

    Those came from this repository, which has them though it has yet to pull what lay between.
    """
    oldest = max(1, document.version - VERSIONS_BACK)
    applied = document.proposals.filter(status=Status.APPLIED, applied_version__gt=oldest)
    ours = applied.filter(purpose=Purpose.EDIT).filter(pull_request__agent=agent)
    later = list(ours.select_related("current", "document").order_by("applied_version"))
    yield State.of(document, path)
    merged = {each.applied_version for each in later}
    for number in range(document.version - 1, oldest - 1, -1):
        if number + 1 in merged:
            continue
        state: State | None = State.of(document, path, number)
        for proposal in (each for each in later if (each.applied_version or 0) > number):
            state = state and state.after(proposal)
        if state:
            yield replace(state, path=path)


def nearest_version(document: Document, path: str, edited: Contents, pulled: int) -> State:
    """Git can bring a checkout later versions than the one that it pulled."""
    oldest = min(max(1, pulled, document.version - VERSIONS_BACK), document.version)
    numbers = sorted({min(pulled, oldest) or oldest, *range(oldest, document.version + 1)})
    # With nothing pulled, a tie is no reason to think that it is behind.
    states = (State.of(document, path, n) for n in (numbers if pulled else numbers[::-1]))
    return min(states, key=lambda each: Indel.distance(each.contents.lines, edited.lines))


def recognise(agent: Agent, document: Document, stamps: Stamps) -> State | None:
    """The newest approved text that has these bytes."""
    numbers = range(document.version, max(0, document.version - VERSIONS_BACK), -1)
    versions = (State.of(document, "", number) for number in numbers)
    for states in (versions, approved_states(agent, document, "")):
        if found := next((each for each in states if each.stamps == stamps), None):
            return found
    return None


def is_barred(document: Document, state: State) -> bool:
    """It has an entry, or words, that people have since taken from agents."""
    live, revocations = snapshot(document), Revocations(document)
    served = {each.revision for each in live.servable}
    return any(
        each.id in live.revoked or each.id in live.restricted or revocations.barring(each)
        for each in state.entries or ()
        if each.revision not in served
    )


class Explanation(NamedTuple):
    """How near approved text and open proposals come to what a branch holds."""

    distance: int
    start: State
    proposals: tuple[Proposal, ...]
    result: State


def explain(target: Contents, starts: Iterator[State], open_: Sequence[Proposal]) -> Explanation:
    """It goes by the text alone, so a squash or a rebase is as good as a merge."""
    best: Explanation | None = None
    for start in starts:
        first = Explanation(Indel.distance(start.contents.lines, target.lines), start, (), start)
        for each in islice(_steps_towards(target, first, open_), _MERGES_TRIED):
            if each.distance == 0:
                return each
            # Text that is gone may as well have been rewritten, so only a whole match shows that
            # a proposal which adds nothing was merged.
            if all(map(_adds_text, each.proposals)) and (not best or each.distance < best.distance):
                best = each
    assert best
    return best


def _steps_towards(
    target: Contents, so_far: Explanation, open_: Sequence[Proposal]
) -> Iterator[Explanation]:
    yield so_far
    here = so_far.result.contents.lines
    for proposal in open_:
        result = so_far.result.after(proposal)
        if (
            result
            and (lines := result.contents.lines) != here
            and lies_between(here, lines, target.lines)
        ):
            further = Explanation(
                Indel.distance(lines, target.lines),
                so_far.start,
                (*so_far.proposals, proposal),
                result,
            )
            yield from _steps_towards(target, further, [e for e in open_ if e is not proposal])


def _adds_text(proposal: Proposal) -> bool:
    return not proposal.current.counts.keys() <= {"remove", "respace"}
