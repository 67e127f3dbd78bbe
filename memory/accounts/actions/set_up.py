"""Making a workspace in the browser: a server's first, by the link that it printed, or another."""

import time
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.cache import cache
from django.db import transaction
from django.urls import reverse

from memory.accounts import events, selectors
from memory.errors import Conflict, Forbidden, NotFound
from memory.workspaces.actions import members, sign_in, workspaces
from memory.workspaces.actors import Actor
from memory.workspaces.hashing import new_secret
from memory.workspaces.models import Role, User, Workspace

LINK_LIFETIME = timedelta(days=3)
_STALE = "This set-up link is not known, or has expired. Restart the server for a new one."


def issue_link() -> str:
    """For the operator's eyes only: whoever has it may make the first workspace."""
    secret = new_secret()
    cache.set(_entry(secret), time.time(), LINK_LIFETIME.total_seconds())
    return settings.BASE_URL + reverse("set-up", args=[secret])


def check_link(secret: str) -> None:
    if Workspace.objects.exists():
        raise NotFound("This server is set up already. Sign in, or ask an admin to invite you.")
    if cache.get(_entry(secret)) is None:
        raise NotFound(_STALE)


@transaction.atomic
def claim_server(secret: str, name: str, *, solo: bool, username: str, password: str) -> Actor:
    check_link(secret)
    # Of two requests that find it, only one deletes it.
    if not cache.delete(_entry(secret)):
        raise NotFound(_STALE)
    user = User.objects.create(
        username=_free(username), password=make_password(password), may_create_workspaces=True
    )
    return found_workspace(user, name, solo=solo)


@transaction.atomic
def leave_sample(user: User, name: str, *, solo: bool, username: str, password: str) -> Actor:
    """Make the sample's account one's own, and give it a workspace."""
    if not selectors.is_sample_visitor(user):
        raise Forbidden("This account has its name already.")
    founder = found_workspace(user, name, solo=solo)
    if username != user.username:
        user.username = _free(username, user)
        user.save(update_fields=["username"])
        events.record_everywhere(events.NAME_CHOSEN, user)
    sign_in.set_password(user, password)
    return founder


@transaction.atomic
def found_workspace(user: User, name: str, *, solo: bool) -> Actor:
    """There is nobody else yet to answer for personal data, so its founder does."""
    founder = workspaces.create_workspace(user, name, solo=solo)
    members.add_member(founder, user.username, [Role.COMPLIANCE])
    return founder


def _free(username: str, owner: User | None = None) -> str:
    if selectors.name_is_taken(username, owner):
        raise Conflict(selectors.NAME_TAKEN)
    return username


def _entry(secret: str) -> str:
    """A new account ends every earlier link, even if its workspace is deleted later."""
    newest = User.objects.order_by("date_joined").values_list("id", flat=True).last()
    return f"set-up:{newest}:{secret}"
