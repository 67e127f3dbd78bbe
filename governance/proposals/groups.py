"""Open proposals that say the same, or rewrite the same entry."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Q, QuerySet
from django.db.models.functions import Length

from audit.ids import new_id
from governance.proposals.models import Decision, Proposal, Purpose, Status, StoredChange, Verdict
from governance.verifiers.base import Rival
from governance.verifiers.duplicate import MOST_CHANGES, MOST_CHARACTERS
from memory.formats.entries import Op
from memory.workspaces.locking import needs_lock

#: The newest are compared. One of a group is enough to join it.
MOST_RIVALS = 200
MOST_REJECTED = 50
_UNDECIDED = (Status.CHECKING, Status.PENDING, Status.CHANGES_REQUESTED)


def rivals_of(proposal: Proposal) -> list[Rival]:
    if (
        proposal.is_drill
        or proposal.purpose != Purpose.EDIT
        or not _is_small(proposal.current.counts)
    ):
        return []
    newest = _others(proposal).filter(purpose=Purpose.EDIT, is_drill=False).order_by("-id")
    counted = list(newest.values_list("current", "current__counts")[:MOST_RIVALS])
    reasons = {}
    for revision, counts, reason in _rejections(proposal):
        counted.append((revision, counts))
        reasons[revision] = reason or "none was given."
    stored = StoredChange.objects.filter(
        revision__in=[revision for revision, counts in counted if _is_small(counts)]
    ).exclude(op=Op.RESPACE)
    comparable = Q(size__lte=MOST_CHARACTERS, blob=None)
    stored = stored.alias(size=Length("body"))
    unwieldy = stored.exclude(comparable).values("revision")
    changes = defaultdict(list)
    for revision, op, entry, path, body in stored.exclude(revision__in=unwieldy).values_list(
        "revision", "op", "entry", "path", "body"
    ):
        text = body if op in (Op.ADD, Op.REPLACE) else ""
        changes[revision].append((Op(op), "" if op == Op.ADD else entry, path, text))
    return [Rival(key, found, reasons.get(key, "")) for key, found in changes.items()]


def _rejections(proposal: Proposal) -> QuerySet[Decision, tuple[str, dict[str, int], str]]:
    its_own = Proposal.objects.filter(
        document=proposal.document_id, status=Status.REJECTED, proposer=proposal.proposer
    )
    latest = its_own.order_by("-status_since").values("id")[:MOST_REJECTED]
    found = Decision.objects.filter(proposal__in=latest, verdict=Verdict.REJECT, ended_at=None)
    return found.values_list("revision", "revision__counts", "reason")


@needs_lock
def join(proposal: Proposal, revisions: Collection[str]) -> None:
    """Join the oldest of these. Groups never merge, or a chain of likenesses could stray."""
    oldest = _others(proposal).filter(current__in=revisions).order_by("id").first()
    if oldest:
        group = oldest.group or new_id("grp")
        Proposal.objects.filter(id__in=[proposal.id, oldest.id]).update(group=group)


def fellows(proposal: Proposal) -> QuerySet[Proposal]:
    if not (proposal.group and proposal.is_open):
        return Proposal.objects.none()
    return _others(proposal).filter(group=proposal.group).select_related("current").order_by("id")


@needs_lock
def choose(proposal: Proposal, over: Collection[str] | None) -> None:
    """Mark those that are to close when this one applies.

    By default these are its paraphrases. One that rewrites the same entry is left to conflict,
    which lets its proposer revise it.
    """
    found = fellows(proposal)
    if over is None:
        if proposal.current.counts.keys() - {Op.ADD, Op.RESPACE}:
            return
    else:
        found.filter(yields_to=proposal.id).update(yields_to="")
        found = found.filter(id__in=over)
    found.update(yields_to=proposal.id)


def passed_over(chosen: Proposal) -> QuerySet[Proposal]:
    return _others(chosen).filter(yields_to=chosen.id).select_related("current")


def _others(proposal: Proposal) -> QuerySet[Proposal]:
    undecided = Proposal.objects.filter(document=proposal.document_id, status__in=_UNDECIDED)
    return undecided.exclude(id=proposal.id)


def _is_small(counts: dict[str, int]) -> bool:
    return 0 < sum(count for op, count in counts.items() if op != Op.RESPACE) <= MOST_CHANGES
