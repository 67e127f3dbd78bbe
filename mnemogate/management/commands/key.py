from argparse import Namespace

from memory.workspaces import selectors
from memory.workspaces.actions import keys
from mnemogate.management.verbs import Answer, VerbCommand, table


class Command(VerbCommand):
    help = "List and revoke agents' keys and people's tokens."

    def add_verbs(self) -> None:
        self.verb("list", _list)
        self.verb("revoke", _revoke, "id")


def _list(given: Namespace) -> Answer:
    """List the keys and tokens, newest first."""
    rows = [
        {
            "id": key.id,
            "kind": "key" if key.agent else "token",
            "holder": str(key.agent or key.member),
            "label": key.label,
            "last_four": key.last_four,
            "state": key.state,
            "expires_at": key.expires_at,
            "last_used_at": key.last_used_at,
        }
        for key in selectors.keys(given.actor)
    ]
    return table(rows, "There is no key yet.")


def _revoke(given: Namespace) -> Answer:
    """Revoke a key or token, by the id that `key list` shows."""
    key = keys.revoke_key(given.actor, given.id)
    return Answer(
        {"id": key.id, "state": key.state}, f"Revoked {key}, held by {key.agent or key.member}."
    )
