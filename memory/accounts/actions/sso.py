"""Turning what the identity provider says of a person into an account and its roles."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction

from memory.accounts import events, selectors
from memory.accounts.actions import groups, people
from memory.errors import Conflict, Forbidden, Invalid
from memory.workspaces.models import User


@dataclass(frozen=True)
class Identity:
    issuer: str
    subject: str
    name: str
    #: Empty unless the provider has verified it.
    address: str
    groups: frozenset[str]

    @classmethod
    def of(cls, claims: Mapping[str, Any]) -> "Identity":
        assert settings.SSO
        address = ""
        if claims.get("email_verified") is True or claims.get("email_verified") == "true":
            with suppress(Invalid):
                address = people.clean_address(str(claims.get("email")))
        named = claims.get(settings.SSO.groups_claim)
        listed = named if isinstance(named, list) else [named]
        name = claims.get("preferred_username") or claims.get("name") or address
        return cls(
            issuer=settings.SSO.issuer,
            subject=str(claims["sub"]),
            name=str(name).partition("@")[0],
            address=address,
            groups=frozenset(g for g in listed if isinstance(g, str) and g.isprintable()),
        )


@transaction.atomic
def arrive(identity: Identity, connecting: User | None = None) -> User:
    """The person's account, with their roles brought up to date."""
    # Filed under the issuer, since another provider may use the same subject for someone else.
    known = SocialAccount.objects.filter(provider=identity.issuer, uid=identity.subject).first()
    if known and connecting not in (None, known.user):
        raise Conflict("That identity is connected to another account.")
    user: User = known.user if known else _connect(identity, connecting)
    if identity.address and not user.email and selectors.owner_of(identity.address) is None:
        people.set_verified_address(user, identity.address)
    groups.follow(user, identity.groups)
    return user


def _connect(identity: Identity, user: User | None) -> User:
    user = user or selectors.owner_of(identity.address) or _new_account(identity)
    if selectors.uses_sso(user):
        # As when a leaver's address is given to a newcomer.
        raise Conflict("The account is connected to another identity at this provider.")
    SocialAccount.objects.create(user=user, provider=identity.issuer, uid=identity.subject)
    events.record_everywhere(events.SSO_CONNECTED, user)
    return user


def _new_account(identity: Identity) -> User:
    is_invited = selectors.open_invitations().filter(email=identity.address).exists()
    if not (is_invited or groups.roles_for(identity.groups)):
        raise Forbidden(
            "Your provider knows you, but none of your groups has a role here. Ask an admin to "
            "invite you. If you have an account, sign in to it and connect it on its page."
        )
    return people.create_account(identity.name, numbered=False)
