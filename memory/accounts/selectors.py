from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from memory.accounts.models import GroupRule, Invitation
from memory.errors import NotFound
from memory.workspaces.actors import Actor
from memory.workspaces.hashing import hash_secret
from memory.workspaces.models import User

INVITATION_GONE = "This invitation has been used, revoked or has expired. Ask for a new one."


def owner_of(address: str) -> User | None:
    """The account that has verified this address."""
    return User.objects.filter(emailaddress__email=address.lower(), is_active=True).first()


def uses_sso(user: User) -> bool:
    if not settings.SSO:
        return False
    return bool(SocialAccount.objects.filter(user=user, provider=settings.SSO.issuer).exists())


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def invitations(actor: Actor) -> QuerySet[Invitation]:
    actor.require_admin("see invitations")
    return open_invitations().filter(workspace=actor.workspace).order_by("-created_at")


def invitation(actor: Actor, invitation_id: str) -> Invitation:
    if (found := invitations(actor).filter(id=invitation_id).first()) is None:
        raise NotFound(INVITATION_GONE)
    return found


def invitation_with(secret: str) -> Invitation:
    found = open_invitations().select_related("workspace").filter(secret_hash=hash_secret(secret))
    if (invitation := found.first()) is None:
        raise NotFound(INVITATION_GONE)
    return invitation


def group_rules(actor: Actor) -> QuerySet[GroupRule]:
    actor.require_admin("see groups")
    return actor.workspace.group_rules.order_by("group")
