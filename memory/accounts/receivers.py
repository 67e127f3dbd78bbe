from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.mfa.signals import authenticator_added, authenticator_used
from allauth.socialaccount.models import SocialAccount
from django.dispatch import receiver
from django.http import HttpRequest

from memory.accounts import events
from memory.accounts.models import Invitation
from memory.workspaces.actors import Actor
from memory.workspaces.models import Role, User
from memory.workspaces.pages import second_factor
from memory.workspaces.signals import account_closing, roles_lost


@receiver(roles_lost)
def revoke_their_invitations(actor: Actor, user_id: str, lost: set[Role], **_: Any) -> None:
    """Or an admin could keep a link, and come back by it."""
    if Role.ADMIN in lost:
        for invitation in actor.workspace.invitations.filter(inviter=user_id):
            events.INVITATION_REVOKED.record(actor, actor.workspace_id, invitation=invitation.id)
            invitation.delete()


@receiver(account_closing)
def forget_account(user: User, **_: Any) -> None:
    Invitation.objects.filter(email=user.email).delete()
    for model in (EmailAddress, Authenticator, SocialAccount):
        model.objects.filter(user=user).delete()


@receiver(authenticator_added)
@receiver(authenticator_used)
def note_second_factor(request: HttpRequest, user: User, **_: Any) -> None:
    second_factor.note_proof(request, user.id)
