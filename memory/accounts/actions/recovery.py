"""Ways back into an account. None of them passes its second factor, but the operator's."""

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from memory.accounts import events, mail, selectors
from memory.errors import Conflict, Forbidden
from memory.jobs.queue import enqueue
from memory.workspaces import selectors as people
from memory.workspaces.actions import sign_in
from memory.workspaces.actors import OPERATOR, Actor
from memory.workspaces.models import User

MAIL_RESET = "accounts.mail_reset"


@transaction.atomic
def ask_for_reset(address: str) -> None:
    """A job is stored either way, so that the time taken does not tell who has an account."""
    owner = selectors.owner_of(address)
    enqueue(MAIL_RESET, owner.id if owner else "", workspace="")


def mail_reset(user_id: str) -> None:
    user = User.objects.filter(id=user_id).exclude(email="").first()
    if user is None:
        return
    if selectors.uses_sso(user):
        mail.send("use_sso", user.email, link=settings.BASE_URL + reverse("sign-in"))
        return
    key = [urlsafe_base64_encode(user.id.encode()), default_token_generator.make_token(user)]
    link = settings.BASE_URL + reverse("password-reset-confirm", args=key)
    mail.send("reset", user.email, user=user, link=link)


def mail_link(actor: Actor, username: str) -> None:
    actor.require_admin("send sign-in links")
    member = people.member(actor, username)
    if not member.user.email:
        raise Conflict(f"{member} has no address. The operator can run `mnemogate user link`.")
    if selectors.uses_sso(member.user):
        raise Conflict(f"{member} signs in with single sign-on.")
    link = sign_in.issue_link_to_mail(actor, member)
    mail.send("sign_in_link", member.user.email, actor=actor, link=link)


@transaction.atomic
def remove_second_factor(actor: Actor, username: str) -> None:
    if actor.id != OPERATOR:
        raise Forbidden("Only the operator may remove another person's second factor.")
    user = people.member(actor, username).user
    if not Authenticator.objects.filter(user=user).delete()[0]:
        raise Conflict(f"{user} has no second factor.")
    events.record_everywhere(events.SECOND_FACTOR_REMOVED, user, by_operator=True)
