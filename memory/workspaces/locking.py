"""The workspace's lock. Actions take it, and the steps that they share insist on it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

from django.db import transaction

from memory.errors import NotFound
from memory.workspaces.models import Workspace

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class LockNotHeld(RuntimeError):
    """A bug: a step was called from outside ``locked``."""


class _Held(threading.local):
    """As with the transaction, what one thread holds says nothing of another."""

    def __init__(self) -> None:
        self.workspace_ids: list[str] = []


_held = _Held()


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
        _held.workspace_ids.append(workspace.id)
        try:
            yield
        finally:
            _held.workspace_ids.remove(workspace.id)


def needs_lock(step: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Mark a step: a part of an action, which has authorized and taken the lock already.

    The workspace is that of the first argument with a ``workspace_id``, such as an actor.
    """

    @wraps(step)
    def checked(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        owners = (each.workspace_id for each in args if hasattr(each, "workspace_id"))
        if next(owners, None) not in _held.workspace_ids:
            raise LockNotHeld(f"{step.__qualname__} needs the workspace's lock.")
        return step(*args, **kwargs)

    return checked
