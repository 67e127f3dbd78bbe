from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from audit.models import Event
from memory.accounts.models import GroupRule, Invitation
from memory.errors import NotFound
from memory.workspaces.actors import Actor
from memory.workspaces.events import MEMBER_REMOVED
from memory.workspaces.hashing import hash_secret
from memory.workspaces.models import User

INVITATION_GONE = "This invitation has been used, revoked or has expired. Ask for a new one."
NAME_TAKEN = "Someone has this user name already."
#: Each costs the hashing of a password.
_MOST_NAMESAKES = 5


def owner_of(address: str) -> User | None:
    """The account that has verified this address."""
    return User.objects.filter(emailaddress__email=address.lower(), is_active=True).first()


def usernames_for(typed: str) -> list[str]:
    """The accounts that someone who signs in with this may mean, the best claim first."""
    active = User.objects.filter(is_active=True).order_by("date_joined")
    claims = [
        active.filter(emailaddress__email=typed.lower()),
        active.filter(username=typed),
        _in_any_case(active, typed),
        active.filter(invited_as=typed.lower()).exclude(invited_as=""),
    ]
    found = (user.username for users in claims for user in users[:_MOST_NAMESAKES])
    return list(dict.fromkeys(found))


def name_is_taken(username: str, owner: User | None = None) -> bool:
    return any(user != owner for user in _in_any_case(User.objects.all(), username))


def _in_any_case(users: QuerySet[User], username: str) -> QuerySet[User]:
    """By ``lower()``, as failed attempts are counted. A database may know only ASCII's letters."""
    names, wanted = users.values_list("username", flat=True), username.lower()
    return users.filter(username__in=[name for name in names if name.lower() == wanted])


def is_sample_visitor(user: User) -> bool:
    """Their account is in no real workspace, has left none, and has no way to sign in itself."""
    is_member = user.memberships.filter(workspace__is_sample=False).exists()
    has_left = Event.objects.filter(name=MEMBER_REMOVED.name, target=user.id).exists()
    return not (is_member or has_left or user.has_usable_password() or uses_sso(user))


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
