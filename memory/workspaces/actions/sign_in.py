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
MAILED_LINK_LIFETIME = timedelta(hours=1)
_SPENT = (
    "This sign-in link has been used or has expired. The command `mnemogate user link` makes a "
    "new one."
)


def issue_link(actor: Actor, username: str) -> str:
    """The address of a link that signs its member in, once."""
    # It opens the whole account: other workspaces, now or later, and a second person's approval.
    if actor.id != OPERATOR:
        raise Forbidden("Only the operator may see a sign-in link, with `mnemogate user link`.")
    return _new_link(actor, selectors.member(actor, username), mailed=False)


def issue_link_to_mail(actor: Actor, member: Member) -> str:
    """The caller must send this to the member's own address, and show it to nobody."""
    actor.require_admin("send sign-in links")
    return _new_link(actor, member, mailed=True)


@transaction.atomic
def _new_link(actor: Actor, member: Member, *, mailed: bool) -> str:
    secret = new_secret()
    member.sign_in_links.create(
        secret_hash=hash_secret(secret),
        mailed=mailed,
        expires_at=timezone.now() + (MAILED_LINK_LIFETIME if mailed else LINK_LIFETIME),
    )
    events.SIGN_IN_LINK_ISSUED.record(actor, member.user_id, mailed=mailed)
    return settings.BASE_URL + reverse("sign-in-link", args=[secret])


def find_link(secret: str) -> SignInLink:
    links = SignInLink.objects.filter(
        secret_hash=hash_secret(secret), expires_at__gt=timezone.now(), member__user__is_active=True
    )
    link = links.select_related("member__user", "member__workspace").first()
    if link is None:
        raise NotFound(_SPENT)
    return link


@transaction.atomic
def use_link(link: SignInLink) -> Member:
    # Of two requests that find it, only one deletes it.
    if not link.delete()[0]:
        raise NotFound(_SPENT)
    events.SIGN_IN_LINK_USED.record(Actor.person(link.member, Via.BROWSER), link.member.user_id)
    return link.member


@transaction.atomic
def set_password(user: User, password: str) -> None:
    user.set_password(password)
    user.save(update_fields=["password"])
    for member in selectors.memberships(user):
        events.PASSWORD_SET.record(Actor.person(member, Via.BROWSER), user.id)
