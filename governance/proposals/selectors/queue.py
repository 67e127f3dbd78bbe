"""Whose turn it is: the reads behind the queue."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Left

from governance.proposals import selectors
from governance.proposals.models import (
    OPEN,
    Decision,
    Finding,
    Pause,
    Proposal,
    Revision,
    Status,
    StoredChange,
    Verdict,
    Visit,
    Waiver,
)
from governance.proposals.selectors.quorum import is_left_to_authors
from governance.verifiers.base import Risk, Severity
from governance.verifiers.drift import GoalDrift
from governance.verifiers.weakening import CHANGED_VALUES, Weakening
from memory.documents.models import DocumentGrant, EntryRevision
from memory.formats.entries import Op
from memory.web.word_search import with_each_word
from memory.workspaces.actors import Actor

#: Of an entry, a title looks at so much.
EXCERPT_CHARACTERS = 4_000
PROPOSERS_TURN = (Status.BLOCKED, Status.CONFLICTED, Status.CHANGES_REQUESTED)


def my_turn(actor: Actor) -> Q:
    """Those that this person can decide on and has not, and their own that need revising."""
    mine = Q(proposer=actor.id, status__in=PROPOSERS_TURN)
    if not actor.is_reviewer:
        return mine
    approved = Decision.objects.filter(
        proposal=OuterRef("id"), reviewer=actor.id, verdict=Verdict.APPROVE, ended_at=None
    )
    # One that was sent back from the merge queue has a detail, and needs a fresh look.
    to_decide = Q(status=Status.PENDING) & (~Q(Exists(approved)) | ~Q(detail=""))
    to_decide &= Q(assignee__in=["", actor.id])
    to_decide &= ~Q(Exists(Pause.objects.filter(agent=OuterRef("agent"), resumed_at=None)))
    to_decide &= Q(assignee=actor.id) | ~behind_its_group()
    to_decide &= ~_passed_over(actor)
    if not actor.workspace.solo:
        authored = Revision.objects.filter(
            proposal=OuterRef("id"), author=actor.id, is_reissue=False
        )
        to_decide &= Q(agent__isnull=False) | ~Q(Exists(authored)) | is_left_to_authors(actor)
        to_decide &= ~Q(authors__icontains=actor.id)
    if not actor.reviews_everything:
        grant = DocumentGrant.objects.filter(user=actor.id, content_object=OuterRef("document"))
        to_decide &= Q(Exists(grant))
    return mine | to_decide


def _passed_over(actor: Actor) -> Q:
    """Another was chosen in its place, and it closes when that one applies."""
    mine = Decision.objects.filter(
        proposal=OuterRef("id"), reviewer=actor.id, verdict=Verdict.APPROVE, ended_at=None
    )
    chosen = Proposal.objects.filter(
        Q(status=Status.APPROVED) | Q(Exists(mine), status=Status.PENDING),
        id=OuterRef("yields_to"),
    )
    return ~Q(yields_to="") & Q(Exists(chosen))


def behind_its_group() -> Q:
    """A group is one item: the page of its oldest shows the others."""
    return ~Q(group="") & Q(Exists(_fellows().filter(id__lt=OuterRef("id"))))


def _fellows() -> QuerySet[Proposal]:
    return Proposal.objects.filter(group=OuterRef("group"), status=Status.PENDING)


def open_proposals(actor: Actor) -> QuerySet[Proposal]:
    """The riskiest first, then the longest waiting.

    Drift makes every proposal to its document high risk, so it ranks below a warning of the change.
    """
    found = Finding.objects.filter(found_by__revision=OuterRef("current"))
    drift = Q(found_by__verifier=GoalDrift.name)
    has_drifted = Exists(found.filter(drift, risk=Risk.HIGH))
    is_grave = Exists(found.filter(~drift, Q(risk=Risk.HIGH) | Q(severity=Severity.BLOCK)))
    rank = Case(
        When(Q(risk=Risk.HIGH) & (~has_drifted | is_grave), then=0),
        When(Exists(found.filter(severity=Severity.WARN)), then=1),
        When(risk=Risk.HIGH, then=2),
        When(risk=Risk.MEDIUM, then=3),
        default=4,
    )
    return selectors.proposals(actor).filter(status__in=OPEN).order_by(rank, "created_at", "id")


def closed_proposals(actor: Actor) -> QuerySet[Proposal]:
    # Said by exclusion, so that the index on the time is walked rather than all of them sorted.
    return selectors.proposals(actor).exclude(status__in=OPEN).order_by("-status_since")


def waiting_for(actor: Actor) -> QuerySet[Proposal]:
    return open_proposals(actor).filter(my_turn(actor))


def waiting_count(actor: Actor) -> int:
    """All that "Waiting for me" holds: proposals, second reviews and rereads."""
    rereads = selectors.rereads(actor).count() if actor.is_reviewer else 0
    return waiting_for(actor).count() + selectors.second_reviews(actor).count() + rereads


class Place(NamedTuple):
    """Where a proposal stands in someone's queue. After the last comes the first."""

    previous: str | None
    following: str | None
    others: int


def neighbours(actor: Actor, proposal: Proposal) -> Place:
    in_line = open_proposals(actor).filter(my_turn(actor) | Q(id=proposal.id))
    ids = list(in_line.values_list("id", flat=True))
    place = ids.index(proposal.id) if proposal.id in ids else 0
    before, after = ids[:place], [each for each in ids[place:] if each != proposal.id]
    return Place(
        before[-1] if before else None, next(iter(after + before), None), len(before + after)
    )


def next_after(actor: Actor, decided: Proposal, wanted: str | None) -> str | None:
    """Deciding may have closed the one that was next, or brought one of its group forward."""
    waiting = waiting_for(actor)
    if decided.status == Status.APPROVED:
        # Whatever rewrites the same entries is about to conflict with it.
        changes = StoredChange.objects.filter(op__in=[Op.REPLACE, Op.REMOVE])
        rewritten = changes.filter(revision=decided.current_id).values("entry")
        waiting = waiting.exclude(
            Exists(changes.filter(revision=OuterRef("current"), entry__in=rewritten))
        )
    ids = waiting.values_list("id", flat=True)
    return ids.filter(id=wanted or "").first() or ids.first()


def matching(found: QuerySet[Proposal], words: str) -> QuerySet[Proposal]:
    def in_old_or_new_text(pattern: str) -> Q:
        old = EntryRevision.objects.filter(id=OuterRef("base"), body__regex=pattern)
        changes = StoredChange.objects.filter(revision=OuterRef("current"))
        return Q(Exists(changes.filter(Q(body__regex=pattern) | Exists(old))))

    worded = with_each_word(words, "name", "current__rationale", also=in_old_or_new_text)
    return found.filter(Q(id=words) | worded)


class FirstChange(NamedTuple):
    op: Op
    #: A file's path, or a setting's key.
    path: str
    old: str
    new: str


def first_changes(proposals: Sequence[Proposal]) -> dict[str, FirstChange]:
    """By the id of each current revision that changes more than spacing."""
    telling = StoredChange.objects.filter(revision=OuterRef("id")).exclude(op=Op.RESPACE)
    # A heading says less than what follows it.
    telling = telling.order_by(Case(When(body__startswith="#", then=1), default=0), "position")
    revisions = Revision.objects.filter(id__in=[each.current_id for each in proposals])
    firsts = revisions.values(first=Subquery(telling.values("id")[:1]))
    base = EntryRevision.objects.filter(id=OuterRef("base"))
    rows = StoredChange.objects.filter(id__in=firsts).values_list(
        "revision",
        "op",
        "path",
        Subquery(base.values("path")),
        Subquery(base.values(text=Left("body", EXCERPT_CHARACTERS))),
        Left("body", EXCERPT_CHARACTERS),
    )
    return {
        revision: FirstChange(Op(op), path or old_path or "", old or "", new)
        for revision, op, path, old_path, old, new in rows
    }


def summarised(actor: Actor, found: QuerySet[Proposal]) -> QuerySet[Proposal]:
    """With what a row of the queue shows, in the same single query."""
    waived = Waiver.objects.filter(proposal=OuterRef(OuterRef("id")), finding=OuterRef("key"))
    serious = Finding.objects.filter(found_by__revision=OuterRef("current")).exclude(
        Q(severity=Severity.NOTE) | Exists(waived)
    )
    label = Case(
        When(found_by__verifier=Weakening.name, code__in=CHANGED_VALUES, then="code"),
        default="found_by__verifier",
    )
    count = serious.order_by().values("found_by__revision").annotate(count=Count("id"))
    size = _fellows().order_by().values("group").annotate(count=Count("id"))
    seen = Visit.objects.filter(proposal=OuterRef("id"), person=actor.id)
    return found.annotate(
        # "block" sorts before "warn".
        flagged_by=Subquery(serious.order_by("severity", "id").values(label=label)[:1]),
        flags=Subquery(count.values("count")),
        is_my_turn=my_turn(actor),
        group_size=Case(When(group="", then=0), default=Subquery(size.values("count"))),
        revision_seen=Subquery(seen.values("revision")),
    )
