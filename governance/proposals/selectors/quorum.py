"""Who is left to approve a proposal, in a team too small for its authors to stand aside."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from governance.proposals.models import Decision, Proposal, Revision, Status, Verdict
from memory.documents.models import DocumentGrant
from memory.workspaces.actors import Actor
from memory.workspaces.models import Member, Role, RoleGrant, Workspace


def reviewers_of(proposal: Proposal) -> set[str]:
    """The people who may review its document, its authors included."""
    return set(_reviewers(proposal.workspace, proposal.document_id).values_list("user", flat=True))


def is_left_to_authors(actor: Actor) -> Q:
    """Of proposals: others may review it, and all of them who wrote none of it have approved."""
    its = {"proposal": OuterRef(OuterRef("id"))}
    wrote = Revision.objects.filter(**its, author=OuterRef("user"), is_reissue=False)
    approved = Decision.objects.filter(
        **its, reviewer=OuterRef("user"), verdict=Verdict.APPROVE, ended_at=None
    )
    others = _reviewers(actor.workspace, OuterRef(OuterRef("document"))).exclude(user=actor.id)
    unasked = others.filter(~Exists(wrote), ~Exists(approved))
    return Q(Exists(others), ~Exists(unasked), status=Status.PENDING)


def _reviewers(workspace: Workspace, document: OuterRef | str | None) -> QuerySet[Member]:
    def holds(role: Role) -> Q:
        grants = RoleGrant.objects.filter(content_object=workspace, user=OuterRef("user"))
        return Q(Exists(grants.filter(permission__codename=role.permission)))

    granted = DocumentGrant.objects.filter(user=OuterRef("user"), content_object=document)
    return workspace.members.filter(
        holds(Role.ADMIN) | holds(Role.REVIEWER) & (Q(limited=False) | Q(Exists(granted)))
    )
