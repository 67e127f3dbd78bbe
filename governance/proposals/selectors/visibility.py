"""Which proposals, reviews and pauses each actor may see."""

from functools import cache
from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet, prefetch_related_objects

from governance.proposals.models import (
    Batch,
    Decision,
    Pause,
    Proposal,
    Reread,
    Revision,
    SecondReview,
    Visit,
)
from memory.documents.models import DocumentGrant
from memory.documents.selectors import documents
from memory.errors import NotFound
from memory.workspaces.actors import Actor
from memory.workspaces.models import Member, Role, RoleGrant


def proposals(actor: Actor) -> QuerySet[Proposal]:
    found = actor.workspace.proposals.select_related(
        "current", "document", "agent__pause", "recipient", "subject", "pull_request"
    )
    if actor.agent:
        return found.filter(agent=actor.agent, is_drill=False)
    return found if actor.sees_everything else found.filter(document__grants__user=actor.id)


def reviewed(actor: Actor) -> QuerySet[Proposal]:
    """Proposals with all that their requirements come from, in a fixed number of queries."""
    return proposals(actor).prefetch_related(*_review_lookups())


def proposal(actor: Actor, proposal_id: str) -> Proposal:
    return _one(proposals(actor), proposal_id)


def reviewed_proposal(actor: Actor, proposal_id: str) -> Proposal:
    return _one(reviewed(actor), proposal_id)


def with_fresh(proposal: Proposal, relation: str) -> Proposal:
    """One from ``reviewed``, after a write to its waivers or decisions."""
    proposal.refresh_from_db(fields=[relation])
    prefetch_related_objects([proposal], *_review_lookups())
    return proposal


def rereads(actor: Actor) -> QuerySet[Reread]:
    visible = documents(actor).filter(entries=OuterRef("entry"))
    waiting = Reread.objects.filter(Exists(visible), closed_at=None)
    return waiting.select_related("entry__document").order_by("id")


def unanswered_reviews(actor: Actor) -> QuerySet[SecondReview]:
    # With a join, SQLite would start from the workspace and walk every proposal that it ever had.
    visible = proposals(actor).filter(id=OuterRef("proposal"))
    return SecondReview.objects.filter(Exists(visible), decided_at=None)


def second_reviews(actor: Actor) -> QuerySet[SecondReview]:
    """Those that wait, and that this person can answer without knowing the first answer."""
    if not (actor.member and actor.is_reviewer):
        return SecondReview.objects.none()
    its = {"proposal": OuterRef("proposal")}
    waiting = unanswered_reviews(actor).filter(
        ~Exists(Decision.objects.filter(**its, reviewer=actor.id)),
        ~Exists(Revision.objects.filter(**its, author=actor.id)),
        ~Exists(Visit.objects.filter(**its, person=actor.id, saw_outcome=True)),
    )
    if not actor.reviews_everything:
        waiting = waiting.filter(proposal__document__grants__user=actor.id)
    return waiting.order_by("id")


def second_review(actor: Actor, review_id: str) -> SecondReview:
    found = second_reviews(actor).filter(id=review_id).first()
    if found is None:
        raise NotFound("No such second review waits for you. Someone else may have answered it.")
    return found


def batch(actor: Actor, batch_id: str) -> Batch:
    found = actor.workspace.batches.filter(id=batch_id, reviewer=actor.id).first()
    if found is None:
        raise NotFound("You have made no such bulk approval.")
    return found


def pauses(actor: Actor) -> QuerySet[Pause]:
    standing = Pause.objects.filter(agent__workspace=actor.workspace, resumed_at=None)
    return standing.select_related("agent").order_by("since")


def _review_lookups() -> list[Any]:
    decisions = Prefetch("decisions", _decisions_with_entitlement().all())
    return ["current__checks__findings", "waivers", decisions]


def _one(found: QuerySet[Proposal], proposal_id: str) -> Proposal:
    # get() adds a LIMIT, with which PostgreSQL takes three times as long to plan these joins.
    for only in found.filter(id=proposal_id).order_by():
        return only
    raise NotFound("There is no such proposal.")


@cache
def _decisions_with_entitlement() -> QuerySet[Decision]:
    """``entitled`` says whether the reviewer may still review the document, and ``by_author``
    whether they wrote part of the proposal.

    Building this query is slow, so it is done once. Callers evaluate a copy.
    """
    reviewer, workspace = OuterRef("reviewer"), OuterRef("proposal__workspace")

    def holds(role: Role) -> Exists:
        grants = RoleGrant.objects.filter(user=reviewer, content_object=workspace)
        return Exists(grants.filter(permission__codename=role.permission))

    unlimited = Member.objects.filter(user=reviewer, workspace=workspace, limited=False)
    granted = DocumentGrant.objects.filter(
        user=reviewer, content_object=OuterRef("proposal__document")
    )
    wrote = Revision.objects.filter(
        proposal=OuterRef("proposal"), author=reviewer, is_reissue=False
    )
    return Decision.objects.select_related("revision").annotate(
        by_author=Exists(wrote),
        entitled=Q(
            holds(Role.ADMIN) | holds(Role.REVIEWER) & (Exists(unlimited) | Exists(granted))
        ),
    )
