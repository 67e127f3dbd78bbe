"""Taking a workspace in from a file. One transaction holds it all, later erasures included."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from django.db import DatabaseError, transaction
from django.db.models import Model, Q

from audit import archive, checkpoint_files, epochs, errors, ledger, read_log
from audit.models import Event, Log, Segment
from governance.compliance import purge
from governance.compliance.after_restore import reapply
from governance.compliance.integrity import reports
from memory.errors import Conflict, Refusal
from memory.workspaces import events, selectors
from memory.workspaces.actions import members
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import User, Workspace
from mnemogate.operations.transfer import container, files, load_rows, upgrades
from mnemogate.operations.transfer.container import LEDGER, Reader, Row
from mnemogate.operations.transfer.renumber import Numbering

#: Other lines are written before their change commits, so even a file's own may not be in its rows.
_WRITTEN_AFTERWARDS = ("hold", "release", "lift")


class Restored(NamedTuple):
    workspace: Workspace
    rows: int
    reapplied: int
    notes: list[str]


def restore_workspace(path: Path, *, into: str | None = None) -> Restored:
    """With ``into``, it replaces that empty workspace and takes its name."""
    try:
        with container.opened(path) as reader, ExitStack() as undo:
            with load_rows.fitting("contents"):
                found = upgrades.tables_in(reader)
                _refuse_if_known(reader.manifest.workspace)
            with load_rows.fitting("other files"):
                files.put_back_archive(reader, found.get(Segment, []))
            with transaction.atomic():
                restored = _restore(reader, found, into, undo)
            undo.pop_all()
    except Refusal as refusal:
        raise Conflict(f"{refusal.detail} Nothing was changed.") from None
    except (OSError, DatabaseError) as error:
        why = str(error).partition("\n")[0]
        raise Conflict(f"The restore failed ({why}). Nothing was changed.") from None
    # After a crash here, the sealer publishes it.
    if checkpoint_files.has_begun(workspace_id := restored.workspace.id):
        checkpoint_files.publish(workspace_id, read_log.latest_note(workspace_id))
    reports.forget(workspace_id)
    return restored


def _restore(
    reader: Reader, found: dict[type[Model], upgrades.Table], into: str | None, undo: ExitStack
) -> Restored:
    manifest = reader.manifest
    with load_rows.fitting("contents"):
        [row] = found[Workspace]
        _refuse_if_known(manifest.workspace)
        row |= {"id": manifest.workspace} | (_make_way(into) if into else _free_names(row))
        numbering = Numbering(found)
        carried = [*map(numbering.ledger_line, reader.rows(LEDGER))]
    notes = load_rows.load(found, row, numbering)

    actor = Actor.operator(Workspace.objects.get(id=manifest.workspace))
    with load_rows.fitting("other files"):
        files.put_back_downloads(reader, actor.workspace, undo)
    try:
        epochs.sign_anew(actor.workspace_id, [manifest.verifier_key])
    except errors.Invalid as error:
        notes.append(f"Its audit log was broken when it was exported. {error}")
    events.WORKSPACE_RESTORED.record(actor, actor.workspace_id)
    reapplied = sum(_reapply_ledger(actor, carried, numbering))
    reapplied += _close_accounts_again(actor, {user["id"] for user in found[User]})
    _extend_ledger(actor.workspace_id, carried)
    return Restored(actor.workspace, sum(map(len, found.values())), reapplied, notes)


def _refuse_if_known(workspace_id: str) -> None:
    if present := Workspace.objects.filter(id=workspace_id).first():
        raise Conflict(f"This workspace is here already, as {present}.")
    is_deleted = any(line["kind"] == "workspace" for line in _ledger_of(workspace_id))
    has_log = any(each.objects.filter(workspace=workspace_id).exists() for each in (Log, Event))
    if is_deleted or has_log:
        raise Conflict(
            "This workspace was deleted here, and what is deleted stays deleted. "
            "Restore it on another installation."
        )


def _free_names(row: Row) -> Row:
    names = row["name"], row["slug"]
    if taken := next(chain.from_iterable(map(selectors.workspaces_meant_by, names)), None):
        raise Conflict(
            f"A workspace named {taken} exists. Name an empty one to replace, with --into."
        )
    return {}


def _make_way(name: str) -> Row:
    """The ledger is not told: it could not be untold, and an empty workspace holds nothing."""
    empty = selectors.workspace_named(name)
    with locked(empty):
        history = archive.archived(empty.id) + Event.objects.filter(workspace=empty.id).count()
        if history > 1 or empty.members.exists():
            raise Conflict(f"{empty} is not empty. Make one with `mnemogate workspace create`.")
        events.WORKSPACE_DELETED.record(Actor.operator(empty), empty.id)
        Workspace.objects.filter(id=empty.id).delete()
    return {"name": empty.name, "slug": empty.slug}


def _reapply_ledger(actor: Actor, carried: list[Row], numbering: Numbering) -> Iterator[bool]:
    known = {_identity(line) for line in carried}
    later = (line for line in _ledger_of(actor.workspace_id) if _identity(line) not in known)
    unsure = (line for line in carried if line["kind"] not in _WRITTEN_AFTERWARDS)
    for line in [*unsure, *map(numbering.ledger_line, later)]:
        if line["kind"] != "anonymisation":
            yield reapply(actor, line)


def _close_accounts_again(actor: Actor, user_ids: set[str]) -> int:
    """An account is the installation's, so whichever workspace closed it, it stays closed."""
    closed = {line["user"] for line in ledger.entries() if line["kind"] == "anonymisation"}
    is_open = Q(is_active=True) | Q(memberships__workspace=actor.workspace)
    users = User.objects.filter(is_open, id__in=closed & user_ids).distinct()
    for user in users:
        with locked(actor.workspace):
            members.forget_user(actor, user)
        purge.request_purge(actor.workspace_id)
    return len(users)


def _extend_ledger(workspace_id: str, carried: list[Row]) -> None:
    """So that here too, a still older file cannot undo them."""
    known = {_identity(line) for line in _ledger_of(workspace_id)}
    for line in carried:
        if _identity(line) not in known:
            details = {key: line[key] for key in line.keys() - {"kind", "workspace"}}
            ledger.append(line["kind"], workspace_id, **details)


def _ledger_of(workspace_id: str) -> Iterator[Row]:
    return (line for line in ledger.entries() if line["workspace"] == workspace_id)


def _identity(line: Row) -> tuple[str, str]:
    return line["kind"], line["at"]
