import re
from datetime import timedelta

from django.utils import timezone

from audit import ledger
from governance.evaluation import events, selectors
from memory.errors import Invalid, NotFound
from memory.workspaces.actions.keys import DEFAULT_DAYS, MOST_DAYS
from memory.workspaces.actors import Actor
from memory.workspaces.hashing import hash_secret, new_secret
from memory.workspaces.locking import locked
from memory.workspaces.policy import OUTSIDE_CHECK


def issue_check_key(actor: Actor, check: str, *, days: int = DEFAULT_DAYS) -> str:
    """``check`` is written as in policy. This is the only time that the key can be read."""
    actor.require_admin("issue keys for outside checks")
    if not re.fullmatch(OUTSIDE_CHECK, check := check.strip()):
        raise Invalid(
            "Write NAME or NAME@DOCUMENT, in lower-case letters, digits and hyphens. "
            "A name has up to 50."
        )
    if not 1 <= days <= MOST_DAYS:
        raise Invalid(f"A key lasts from 1 to {MOST_DAYS:,} days.")
    name, _, document = check.partition("@")
    secret = new_secret("mgc_")
    with locked(actor.workspace):
        key = actor.workspace.check_keys.create(
            name=name,
            document=document,
            secret_hash=hash_secret(secret),
            last_four=secret[-4:],
            expires_at=timezone.now() + timedelta(days=days),
        )
        events.CHECK_KEY_ISSUED.record(actor, key.id)
    return secret


def revoke_check_key(actor: Actor, key_id: str) -> bool:
    """Says whether it was still to be revoked."""
    actor.require_admin("revoke keys for outside checks")
    with locked(actor.workspace):
        key = selectors.check_keys(actor).filter(id=key_id).first()
        if key is None:
            raise NotFound("There is no such key.")
        if key.revoked_at:
            return False
        ledger.append("check-key", actor.workspace_id, key=key.id)
        key.revoked_at = timezone.now()
        key.save(update_fields=["revoked_at"])
        events.CHECK_KEY_REVOKED.record(actor, key.id)
    return True
