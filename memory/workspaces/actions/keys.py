from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from audit import ledger
from memory.clean_input import clean_name
from memory.errors import Forbidden, Invalid
from memory.workspaces import events, selectors
from memory.workspaces.actors import OPERATOR, Actor
from memory.workspaces.hashing import hash_secret, new_secret
from memory.workspaces.models import Agent, Key, Member

DEFAULT_DAYS = 365
MOST_DAYS = 3650


def issue_key(actor: Actor, agent_name: str, *, label: str = "", days: int = DEFAULT_DAYS) -> str:
    """A new key for an agent. This is the only time that it can be read."""
    actor.require_admin("issue agents' keys")
    return _issue(actor, "mgk_", label, days, agent=selectors.agent(actor, agent_name))


def issue_token(actor: Actor, username: str, *, label: str = "", days: int = DEFAULT_DAYS) -> str:
    """A new token that acts with its owner's roles."""
    member = selectors.member(actor, username)
    if actor.id not in (OPERATOR, member.user_id):
        raise Forbidden("A token can decide in its owner's name, so people make their own.")
    return _issue(actor, "mgt_", label, days, member=member)


@transaction.atomic
def revoke_key(actor: Actor, key_id: str) -> Key:
    key = selectors.key(actor, key_id)
    if key.revoked_at is None:
        ledger.append("key", actor.workspace_id, key=key.id)
        key.revoked_at = timezone.now()
        key.save(update_fields=["revoked_at"])
        events.KEY_REVOKED.record(actor, _holder_id(key), key=key.id)
    return key


@transaction.atomic
def _issue(actor: Actor, prefix: str, label: str, days: int, **holder: Agent | Member) -> str:
    if not 1 <= days <= MOST_DAYS:
        raise Invalid(f"A key lasts from 1 to {MOST_DAYS:,} days.")
    secret = new_secret(prefix)
    key = actor.workspace.keys.create(
        label=clean_name(label, "A key's label") if label.strip() else "",
        secret_hash=hash_secret(secret),
        last_four=secret[-4:],
        expires_at=timezone.now() + timedelta(days=days),
        **holder,
    )
    events.KEY_ISSUED.record(actor, _holder_id(key), key=key.id)
    return secret


def _holder_id(key: Key) -> str:
    return key.member.user_id if key.member else str(key.agent_id)
