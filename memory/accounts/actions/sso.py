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

#: The first that is given counts. The second is Entra ID's, which never sends the first.
VERIFIED_CLAIMS = ("email_verified", "xms_edov")


@dataclass(frozen=True)
class Identity:
    issuer: str
    subject: str
    name: str
    #: Empty unless the provider has verified it.
    address: str
    #: None if the provider left them out, which says nothing of whether they have changed.
    groups: frozenset[str] | None

    @classmethod
    def of(cls, claims: Mapping[str, Any]) -> "Identity":
        assert settings.SSO
        address = ""
        if _is_address_verified(claims):
            with suppress(Invalid):
                address = people.clean_address(str(claims.get("email")))
        name = claims.get("preferred_username") or claims.get("name") or address
        return cls(
            issuer=settings.SSO.issuer,
            subject=str(claims["sub"]),
            name=str(name).partition("@")[0],
            address=address,
            groups=_groups_in(claims, settings.SSO.groups_claim),
        )


def _is_address_verified(claims: Mapping[str, Any]) -> bool:
    said = (claims.get(name) for name in VERIFIED_CLAIMS)
    return str(next((each for each in said if each is not None), "")).lower() in ("true", "1")


def _groups_in(claims: Mapping[str, Any], claim: str) -> frozenset[str] | None:
    named, elsewhere = claims.get(claim), claims.get("_claim_names")
    # OpenID Connect's distributed claims, which Entra ID uses past 200 groups.
    if named is None and isinstance(elsewhere, dict) and claim in elsewhere:
        return None
    listed = named if isinstance(named, list) else [named]
    return frozenset(each for each in listed if isinstance(each, str) and each.isprintable())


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
    if identity.groups is None:
        events.record_everywhere(events.GROUPS_UNKNOWN, user)
    else:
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
    if not is_invited and identity.groups is None:
        raise Forbidden(
            "Your provider knows you, but did not list your groups, as when they are too many. "
            "Ask an admin to invite you, or to have it send only this application's groups."
        )
    if not (is_invited or groups.roles_for(identity.groups or ())):
        raise Forbidden(
            "Your provider knows you, but none of your groups has a role here. Ask an admin to "
            "invite you. If you have an account, sign in to it and connect it on its page."
        )
    return people.create_account(identity.name, numbered=False)
