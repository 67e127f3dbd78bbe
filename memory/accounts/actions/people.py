"""Making accounts, and giving them addresses. Mail goes only to an address that is verified."""

import secrets
from contextlib import suppress
from datetime import timedelta

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core import signing
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils.text import slugify

from memory.accounts import events, mail
from memory.errors import Conflict, Invalid, NotFound
from memory.workspaces.models import SignInLink, User

CONFIRMATION_LIFETIME = timedelta(hours=1)


def clean_address(text: str) -> str:
    address = text.strip().lower()
    with suppress(ValidationError):
        validate_email(address)
        if len(address) <= 254 and address.isprintable():
            return address
    raise Invalid("Give one e-mail address, such as ann@example.com.")


def create_account(name: str, password: str | None = None, *, numbered: bool) -> User:
    """``numbered`` adds digits even to a free name, so that nobody learns which names are taken."""
    stem = slugify(name.replace(".", " "), allow_unicode=True)[:60] or "member"
    username = stem
    while numbered or User.objects.filter(username__iexact=username).exists():
        username, numbered = f"{stem}-{secrets.randbelow(9000) + 1000}", False
    return User.objects.create(username=username, password=make_password(password))


def set_verified_address(user: User, address: str) -> None:
    try:
        with transaction.atomic():
            EmailAddress.objects.filter(user=user).delete()
            EmailAddress.objects.create(user=user, email=address, verified=True, primary=True)
            SignInLink.objects.filter(member__user=user, mailed=True).delete()
            user.email, user.invited_as = address, ""
            user.save(update_fields=["email", "invited_as"])
            events.record_everywhere(events.ADDRESS_SET, user)
    except IntegrityError:
        raise Conflict("Another account has this address.") from None


def ask_to_change_address(user: User, address: str) -> None:
    """Whether the address is taken is told only to someone who can read its mail."""
    token = signing.dumps(address, salt=_salt(user))
    link = settings.BASE_URL + reverse("account-address-confirm", args=[token])
    mail.send("confirm_address", address, user=user, link=link)


def address_in(user: User, token: str) -> str:
    try:
        return str(signing.loads(token, salt=_salt(user), max_age=CONFIRMATION_LIFETIME))
    except signing.BadSignature:
        raise NotFound("This link has been used, has expired, or is for another account.") from None


def change_address(user: User, token: str) -> None:
    former = user.email
    set_verified_address(user, address_in(user, token))
    if former and former != user.email:
        with suppress(mail.NotSent):
            mail.send("address_changed", former, user=user)


def _salt(user: User) -> str:
    return f"address:{user.id}:{user.email}"
