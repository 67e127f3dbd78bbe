"""Pull, push and check. ``agent`` says whose files they are, for a person's token."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from mnemogate_client.clients import Client
from mnemogate_client.files._check import check_one
from mnemogate_client.files._pull import pull_one, wanted
from mnemogate_client.files._push import push_all
from mnemogate_client.files.checkout import Checkout
from mnemogate_client.files.lines import Line, for_each, not_governed
from mnemogate_client.files.restore import restore_all

__all__ = ["Line", "check", "pull", "push"]


def pull(
    client: Client,
    root: Path,
    names: Sequence[str] = (),
    *,
    skills: str | None = None,
    agent: str | None = None,
) -> list[Line]:
    """Write what is approved. A name can be ``NAME=PATH``. With none, all that has a place."""
    checkout = Checkout(client, root, skills, agent)
    checkout.recall()
    documents = wanted(checkout, names)
    try:
        return for_each(documents, partial(pull_one, checkout))
    finally:
        checkout.remember(places_too=True)


def push(
    client: Client,
    root: Path,
    rationale: str,
    *,
    skills: str | None = None,
    agent: str | None = None,
    author: str | None = None,
    restore: bool = False,
) -> list[Line]:
    """Propose local edits, moves, deletions and new files. ``restore`` then takes them back."""
    checkout = Checkout(client, root, skills, agent)
    checkout.recall()
    authors = [*filter(None, [author]), *(checkout.git.user() if checkout.git else ())]
    try:
        lines = push_all(checkout, rationale, authors)
        return lines + restore_all(checkout) if restore else lines
    finally:
        checkout.remember()


def check(
    client: Client,
    root: Path,
    *,
    skills: str | None = None,
    agent: str | None = None,
    allow_behind: bool = False,
) -> list[Line]:
    """Compare the files with the server. The lock file says where they are, and proves nothing."""
    checkout = Checkout(client, root, skills, agent)
    layout = checkout.layout
    lines = for_each([*layout.known, *layout.new], partial(check_one, checkout, allow_behind))
    return lines + not_governed(layout.survey.ungoverned, layout.tree.unsearched)
