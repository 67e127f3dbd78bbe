"""Reads of proposals, limited to what the actor may see."""

from functools import cache

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from governance.proposals.models import (
    Batch,
    Check,
    Decision,
    Finding,
    Pause,
    Proposal,
    Revision,
    SecondLook,
    SecondReview,
    Visit,
    Waiver,
)
from memory.documents.models import DocumentGrant
from memory.documents.selectors import documents
from memory.errors import NotFound
from memory.workspaces.actors import Actor
from memory.workspaces.models import Member, Role, RoleGrant
from memory.workspaces.prepared import Prepared, attach

_RELATED = ("current", "document", "agent__pause", "recipient", "subject")


def proposals(actor: Actor) -> QuerySet[Proposal]:
    found = actor.workspace.proposals.select_related(*_RELATED)
    if actor.agent:
        return found.filter(agent=actor.agent, is_drill=False)
    return found if actor.sees_everything else found.filter(document__grants__user=actor.id)


def reviewed(actor: Actor) -> QuerySet[Proposal]:
    """Proposals with all that their requirements come from, in a fixed number of queries."""
    decisions = Prefetch("decisions", _decisions_with_standing().all())
    return proposals(actor).prefetch_related("current__checks__findings", "waivers", decisions)


def proposal(actor: Actor, proposal_id: str) -> Proposal:
    """The one of ``proposals`` that has this id."""
    found = next(iter(_with_id(actor.workspace_id, proposal_id)), None)
    if found is None or not _may_see(actor, found):
        raise NotFound("There is no such proposal.")
    found.workspace = actor.workspace
    return found


def reviewed_proposal(actor: Actor, proposal_id: str) -> Proposal:
    """As from ``reviewed``. A decision reads it several times, so its SQL is prepared."""
    found = proposal(actor, proposal_id)
    checks, findings = _checks_of(found.current_id), _findings_of(found.current_id)
    attach(found.current, "checks", checks)
    for check in checks:
        attach(check, "findings", [each for each in findings if each.found_by_id == check.id])
    attach(found, "waivers", _waivers_of(found.id))
    attach(found, "decisions", _decisions_of(found.id))
    return found


def second_looks(actor: Actor) -> QuerySet[SecondLook]:
    visible = documents(actor).filter(entries=OuterRef("entry"))
    waiting = SecondLook.objects.filter(Exists(visible), closed_at=None)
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


def _may_see(actor: Actor, found: Proposal) -> bool:
    if actor.agent:
        return found.agent_id == actor.agent.id and not found.is_drill
    return actor.sees_everything or proposals(actor).filter(id=found.id).exists()


@Prepared
def _with_id(workspace: str, proposal_id: str) -> QuerySet[Proposal]:
    return Proposal.objects.select_related(*_RELATED).filter(workspace=workspace, id=proposal_id)


@Prepared
def _checks_of(revision: str) -> QuerySet[Check]:
    return Check.objects.filter(revision=revision)


@Prepared
def _findings_of(revision: str) -> QuerySet[Finding]:
    return Finding.objects.filter(found_by__revision=revision)


@Prepared
def _waivers_of(proposal_id: str) -> QuerySet[Waiver]:
    return Waiver.objects.filter(proposal=proposal_id)


@Prepared
def _decisions_of(proposal_id: str) -> QuerySet[Decision]:
    return _decisions_with_standing().filter(proposal=proposal_id)


@cache
def _decisions_with_standing() -> QuerySet[Decision]:
    """``entitled`` says whether the reviewer may still review the document.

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
    return Decision.objects.select_related("revision").annotate(
        entitled=Q(holds(Role.ADMIN) | holds(Role.REVIEWER) & (Exists(unlimited) | Exists(granted)))
    )
