"""What a token may not do, or it would be a way round the policy's demands on browsers.

The policy is read as stored, so that one which is broken elsewhere still holds here.
"""

from collections.abc import Collection
from datetime import datetime

from memory.errors import Forbidden
from memory.workspaces.actors import Actor, Via
from memory.workspaces.models import Role
from memory.workspaces.policy import with_defaults


def refuse_way_to_decide(actor: Actor, to: str) -> None:
    """Where tokens may not decide, one must not be able to arrange that it can."""
    may_decide = with_defaults(actor.workspace.rules)["tokens_may_decide"] is True
    if actor.via is Via.TOKEN and not may_decide:
        raise Forbidden(
            f"Tokens may not decide in this workspace, so a token may not {to}. Use the browser.",
            code="browser-only",
        )


def refuse_new_decider(actor: Actor, gained: Collection[str]) -> None:
    if Role.ADMIN in gained or Role.REVIEWER in gained:
        refuse_way_to_decide(actor, "make anyone a reviewer or an admin")


def require_second_factor(actor: Actor, token_made_at: datetime) -> None:
    """A token stands for a second factor if one was required when the token was made."""
    if not _requires_factor(actor.workspace.rules):
        return
    then = actor.workspace.policy_versions.filter(created_at__lte=token_made_at)
    if not _requires_factor(then.order_by("number").values_list("rules", flat=True).last()):
        raise Forbidden(
            "This workspace requires a second factor, and this token is older than that rule. "
            "Make a new one on your account page, or with `mnemogate user token`.",
            code="second-factor-required",
        )


def _requires_factor(rules: object) -> bool:
    return bool(with_defaults(rules)["second_factor_required"])
