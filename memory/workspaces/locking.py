from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from memory.errors import NotFound
from memory.workspaces.models import Workspace


@contextmanager
def locked(workspace: Workspace) -> Iterator[None]:
    """A transaction that is alone in changing the workspace's documents, proposals and members.

    These change at the pace of people, so one lock is cheap, and one lock cannot deadlock.
    SQLite has the same effect from its immediate transactions. The policy is read afresh.
    """
    with transaction.atomic():
        row = Workspace.objects.select_for_update(no_key=True).filter(id=workspace.id)
        current = row.values_list("rules", "policy_version", "solo").first()
        if current is None:
            raise NotFound("The workspace has been deleted.")
        workspace.rules, workspace.policy_version, workspace.solo = current
        yield
