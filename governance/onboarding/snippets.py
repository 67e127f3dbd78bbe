"""What to paste to connect each kind of agent. The text is in templates/onboarding/snippets."""

import shlex
import sys
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.template.loader import render_to_string

PLACEHOLDER = "YOUR_AGENT_KEY"
_NAMES = ("push.sh", "python.py", "langgraph.py", "mcp.json", "mcp_prompt", "propose.sh", "read.sh")
_COMMANDS = {
    "pull": "mnemogate-client pull",
    "push_edit": 'mnemogate-client push -m "Why this edit helps"',
    "check": "mnemogate-client check",
}


class Checkout(NamedTuple):
    """Where the client is. No registry has it."""

    source: Path
    #: The folder of its command, if that is installed beside the server's.
    commands: Path | None


def local_checkout() -> Checkout | None:
    """The server's own, if whoever reads the page is on the same machine."""
    source, commands = settings.ASSETS / "client", Path(sys.executable).parent
    is_local = urlsplit(settings.BASE_URL).hostname in ("localhost", "127.0.0.1", "::1")
    if not (is_local and (source / "pyproject.toml").exists()):
        return None
    return Checkout(source, commands if (commands / "mnemogate-client").exists() else None)


def snippets(key: str, checkout: Checkout | None) -> dict[str, str]:
    values = {"url": settings.BASE_URL, "key": key}
    found = _COMMANDS | {
        name.partition(".")[0]: render_to_string(f"onboarding/snippets/{name}.txt", values).strip()
        for name in _NAMES
    }
    source = checkout.source if checkout else "./client"
    found["install"] = f"pip install {shlex.quote(str(source))}"
    for extra in ("langgraph", "mcp"):
        found[f"install_{extra}"] = f"pip install {shlex.quote(f'{source}[{extra}]')}"
    if checkout and checkout.commands:
        found["path"] = f'export PATH="$PATH":{shlex.quote(str(checkout.commands))}'
    return found
