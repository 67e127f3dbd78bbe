"""Which members a change is said to come from. Only its sender vouches for the names."""

import re
from collections.abc import Iterable
from email.utils import parseaddr

from memory.workspaces.models import Workspace

_FORGE_ALIAS = re.compile(r"(?:\d+[+-])?([^@]+)@(?:users\.)?noreply\.")


def members_named(workspace: Workspace, names: Iterable[str]) -> set[str]:
    """Their ids. A name is a user name, an e-mail address, or ``Name <address>``."""
    wanted = set()
    for name in names:
        display, address = parseaddr(name) if "<" in name else ("", name)
        alias = _FORGE_ALIAS.match(address)
        wanted |= {
            each.strip().casefold() for each in (display, address, alias[1] if alias else "")
        }
    wanted.discard("")
    known = workspace.members.values_list("user", "user__username", "user__email")
    return {user for user, *each in known if wanted.intersection(map(str.casefold, each))}
