from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from memory.errors import Forbidden, NotFound
from memory.workspaces import events, selectors
from memory.workspaces.actors import OPERATOR, Actor, Via
from memory.workspaces.hashing import hash_secret, new_secret
from memory.workspaces.models import Member, SignInLink, User

LINK_LIFETIME = timedelta(days=3)


def may_issue_link(actor: Actor, member: Member) -> bool:
    """A link opens the whole account, so no admin gets one for a member of other workspaces."""
    if actor.id == OPERATOR:
        return True
    return actor.is_admin and not member.user.memberships.exclude(id=member.id).exists()


@transaction.atomic
def issue_link(actor: Actor, username: str) -> str:
    """The address of a link that signs its member in, once."""
    actor.require_admin("make sign-in links")
    member = selectors.member(actor, username)
    if not may_issue_link(actor, member):
        raise Forbidden(
            f"{member} belongs to other workspaces too, so only the operator can make them a "
            "link, with `mnemogate user link`."
        )
    secret = new_secret()
    member.sign_in_links.create(
        secret_hash=hash_secret(secret), expires_at=timezone.now() + LINK_LIFETIME
    )
    events.SIGN_IN_LINK_ISSUED.record(actor, member.user_id)
    return settings.BASE_URL + reverse("sign-in-link", args=[secret])


@transaction.atomic
def use_link(secret: str) -> Member:
    links = SignInLink.objects.filter(
        secret_hash=hash_secret(secret), expires_at__gt=timezone.now()
    )
    link = links.select_related("member__user", "member__workspace").first()
    # Of two requests that find it, only one deletes it.
    if link is None or not link.delete()[0] or not link.member.user.is_active:
        raise NotFound(
            "This sign-in link has been used or has expired. An admin can make a new one, "
            "and so can the command `mnemogate user link`."
        )
    events.SIGN_IN_LINK_USED.record(Actor.person(link.member, Via.BROWSER), link.member.user_id)
    return link.member


@transaction.atomic
def set_password(user: User, password: str) -> None:
    user.set_password(password)
    user.save(update_fields=["password"])
    for member in selectors.memberships(user):
        events.PASSWORD_SET.record(Actor.person(member, Via.BROWSER), user.id)
