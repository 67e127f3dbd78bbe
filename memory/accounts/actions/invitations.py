from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from memory.accounts import events, mail, selectors
from memory.accounts.actions import people
from memory.accounts.models import Invitation
from memory.errors import Forbidden, NotFound
from memory.workspaces import token_limits
from memory.workspaces.actions import members
from memory.workspaces.actors import Actor, Via
from memory.workspaces.hashing import hash_secret, new_secret
from memory.workspaces.locking import locked
from memory.workspaces.models import Member, User

LIFETIME = timedelta(days=7)


class Unsent(NamedTuple):
    invitation: Invitation
    link: str


def invite(actor: Actor, address: str, roles: Iterable[str]) -> str:
    """Mail an invitation, in place of any earlier one. If it cannot be mailed, give its link.

    This never looks at accounts, so it cannot tell an admin who has one.
    """
    return send(actor, store(actor, address, roles))


def store(actor: Actor, address: str, roles: Iterable[str]) -> Unsent:
    actor.require_admin("invite people")
    address, wanted = people.clean_address(address), sorted(members.known_roles(roles))
    secret = new_secret()
    with locked(actor.workspace):
        token_limits.refuse_new_decider(actor, wanted)
        actor.workspace.invitations.filter(email=address).delete()
        invitation = actor.workspace.invitations.create(
            email=address,
            roles=wanted,
            inviter=actor.id,
            secret_hash=hash_secret(secret),
            mailed=True,
            expires_at=timezone.now() + LIFETIME,
        )
        events.INVITED.record(actor, actor.workspace_id, invitation=invitation.id, roles=wanted)
    return Unsent(invitation, settings.BASE_URL + reverse("invitation", args=[secret]))


def send(actor: Actor, unsent: Unsent) -> str:
    """Call it outside a transaction. It gives the link only if no mail server took that."""
    invitation, link = unsent
    try:
        mail.send("invitation", invitation.email, invitation=invitation, actor=actor, link=link)
    except mail.NotSent:
        Invitation.objects.filter(id=invitation.id).update(mailed=False)
        return link
    return ""


def revoke(actor: Actor, invitation_id: str) -> None:
    with locked(actor.workspace):
        if not selectors.invitations(actor).filter(id=invitation_id).delete()[0]:
            raise NotFound("There is no such invitation. It may have been accepted.")
        events.INVITATION_REVOKED.record(actor, actor.workspace_id, invitation=invitation_id)


def invited_account(invitation: Invitation) -> User | None:
    """The account that it is meant for. A link that an admin has seen must not reveal that."""
    return selectors.owner_of(invitation.email) if invitation.mailed else None


def accept(invitation: Invitation, user: User) -> None:
    if invited_account(invitation) not in (None, user):
        raise Forbidden("This invitation is for another account. Sign out, then open it again.")
    workspace, invitation_id = invitation.workspace, invitation.id
    with locked(workspace):
        if not selectors.open_invitations().filter(id=invitation_id).delete()[0]:
            raise NotFound(selectors.INVITATION_GONE)
        actor = Actor.person(Member(workspace=workspace, user=user), Via.BROWSER)
        wanted = members.roles_of(actor, user) | members.known_roles(invitation.roles)
        members.give_exactly(actor, user, wanted, invitation=invitation_id)
        if not (user.email or user.invited_as):
            user.invited_as = invitation.email
            user.save(update_fields=["invited_as"])


@transaction.atomic
def accept_as_new(invitation: Invitation, name: str, password: str) -> User:
    user = people.create_account(name, password, numbered=True)
    if invitation.mailed:
        people.set_verified_address(user, invitation.email)
    accept(invitation, user)
    return user
