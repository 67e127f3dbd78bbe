from argparse import Namespace

from memory.accounts.actions import recovery
from mnemogate.management.verbs import Answer, VerbCommand


class Command(VerbCommand):
    help = "Help a member who has lost their authenticator app and recovery codes."

    def add_verbs(self) -> None:
        self.verb("remove", _remove, "name")


def _remove(given: Namespace) -> Answer:
    """Remove a member's second factor and recovery codes."""
    recovery.remove_second_factor(given.actor, given.name)
    return Answer({"removed": True}, "They can now sign in without a code, and set up a new app.")
