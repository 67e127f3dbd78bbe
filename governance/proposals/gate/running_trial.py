"""What applying a proposal does to the trial that another proposal has on the same document."""

from typing import NamedTuple

from governance.proposals import revisions
from governance.proposals.models import Proposal, Purpose, Status
from memory.documents import trials
from memory.documents.models import Trial
from memory.errors import Refusal
from memory.formats.entries import EntryData, Kind
from memory.formats.merge import merge


class Effect(NamedTuple):
    trial: Trial
    #: The proposal that is on trial.
    tried: Proposal | None
    #: Its changes on top of the result. None if they do not fit there, so that the trial ends.
    candidate: tuple[EntryData, ...] | None

    @property
    def ends_it(self) -> bool:
        return self.candidate is None


def effect_of(proposal: Proposal) -> Effect | None:
    """Nothing if no trial is running, or if approving this proposal would not apply it."""
    document = proposal.document
    is_to_apply = proposal.is_open and proposal.status != Status.CONFLICTED
    if not (document and is_to_apply) or proposal.current.trial:
        return None
    trial = trials.running(document)
    if trial is None:
        return None
    tried = document.proposals.filter(id=trial.candidate.source, status=Status.ON_TRIAL).first()
    return Effect(trial, tried, _on_top(proposal, tried) if tried else None)


def would_end(proposal: Proposal) -> bool:
    effect = effect_of(proposal)
    return bool(effect and effect.ends_it)


def _on_top(proposal: Proposal, tried: Proposal) -> tuple[EntryData, ...] | None:
    if proposal.purpose not in (Purpose.EDIT, Purpose.ROLLBACK):
        return None
    changes = revisions.changes_of(tried.current)
    if revisions.digest_of(tried.current, changes) != tried.current.digest:
        return None
    try:
        live = revisions.merged_into_live(proposal, revisions.changes_of(proposal.current))
        merged = merge(Kind(proposal.kind), live.entries, changes)
    except Refusal:
        return None
    return None if merged.broken_seams else merged.entries
