"""A workspace's two locks: one for the gate, and one that keeps agents' writes from an erasure."""

import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

from django.db import connection, transaction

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
        self.writing_in: list[str] = []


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


@contextmanager
def writing(workspace_id: str) -> Iterator[None]:
    """A transaction that writes records, runs or subjects. Any number go on side by side.

    Each falls wholly before or after a step of an erasure, so nothing is written for a subject
    who has just gone. Take it before any row's lock, and after the workspace's.
    """
    with transaction.atomic():
        if workspace_id not in _held.writing_in:
            _advisory("pg_advisory_xact_lock_shared", workspace_id)
        _held.writing_in.append(workspace_id)
        try:
            yield
        finally:
            _held.writing_in.remove(workspace_id)


def stop_writers(workspace_id: str) -> None:
    """Wait for those that are ``writing``, and keep others out until this transaction ends."""
    if workspace_id not in _held.workspace_ids:
        raise LockNotHeld("stop_writers needs the workspace's lock.")
    _advisory("pg_advisory_xact_lock", workspace_id)


def _advisory(function: str, workspace_id: str) -> None:
    """SQLite has one writer at a time anyway."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s)", [zlib.crc32(workspace_id.encode())])
