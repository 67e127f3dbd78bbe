import re
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from audit import ledger
from memory.clean_input import clean_name
from memory.errors import Conflict, Forbidden, Invalid
from memory.workspaces import events, selectors
from memory.workspaces.actors import OPERATOR, Actor
from memory.workspaces.hashing import hash_secret, new_secret
from memory.workspaces.models import Agent, Key, Member

DEFAULT_DAYS = 365
MOST_DAYS = 3650


def issue_key(actor: Actor, agent_name: str, *, label: str = "", days: int = DEFAULT_DAYS) -> str:
    """A new key for an agent. This is the only time that it can be read."""
    actor.require_admin("issue agents' keys")
    return _issue(actor, new_secret("mgk_"), label, days, agent=selectors.agent(actor, agent_name))


def issue_token(actor: Actor, username: str, *, label: str = "", days: int = DEFAULT_DAYS) -> str:
    """A new token that acts with its owner's roles."""
    member = selectors.member(actor, username)
    if actor.id not in (OPERATOR, member.user_id):
        raise Forbidden("A token can decide in its owner's name, so people make their own.")
    return _issue(actor, new_secret("mgt_"), label, days, member=member)


def adopt(actor: Actor, holder: Agent | Member, secret: str, *, label: str, days: int) -> None:
    """Take a key or token that was made elsewhere, so that a deployment knows it beforehand."""
    if actor.id != OPERATOR:
        raise Forbidden("Only the operator may choose a key.")
    field, prefix = ("agent", "mgk_") if isinstance(holder, Agent) else ("member", "mgt_")
    # By this form it is masked in memory. Its hash is a fast one, so it must be random too.
    if not re.fullmatch(rf"{prefix}[\w-]{{43,200}}", secret, re.ASCII) or len(set(secret[4:])) < 10:
        raise Invalid(
            f"The secret must be {prefix} and 43 to 200 random letters, digits, - or _, as from: "
            f"echo {prefix}$(openssl rand -hex 32)"
        )
    if Key.objects.filter(secret_hash=hash_secret(secret)).exists():
        raise Conflict("This secret is, or was, someone else's. Each needs one of their own.")
    _issue(actor, secret, label, days, **{field: holder})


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
def _issue(actor: Actor, secret: str, label: str, days: int, **holder: Agent | Member) -> str:
    if not 1 <= days <= MOST_DAYS:
        raise Invalid(f"A key lasts from 1 to {MOST_DAYS:,} days.")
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
