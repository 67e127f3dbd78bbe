"""Writing a workspace to a file, from one snapshot, while the server goes on."""

from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model, QuerySet
from django.utils import timezone

from audit import ledger, signing_key
from audit.registry import DECLARATIONS, Holds
from audit.snapshot import read_snapshot
from memory.workspaces import events
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import User
from mnemogate.operations.backups.container import created
from mnemogate.operations.transfer import files, tables, values
from mnemogate.operations.transfer.container import LEDGER, Manifest, Row, Writer, part_for


def export_workspace(actor: Actor, path: Path) -> Manifest:
    actor.require_admin("export the workspace")
    with created(path) as zipped:
        with locked(actor.workspace):
            events.WORKSPACE_EXPORTED.record(actor, actor.workspace_id)
        writer = Writer(zipped)
        # Before the snapshot, so that no line is newer than the rows.
        lines = (line for line in ledger.entries() if line["workspace"] == actor.workspace_id)
        writer.add_rows(LEDGER, lines)
        with read_snapshot():
            manifest = partial(Manifest, made_at=timezone.now(), migrations=_migrations())
            _add_tables(writer, actor)
            files.add_downloads(writer, actor.workspace)
            segments = files.segments_of(actor.workspace)
        files.add_archive(writer, segments)
        made = manifest(
            release=version("mnemogate"),
            workspace=actor.workspace_id,
            verifier_key=signing_key.verifier_key(actor.workspace_id),
            parts=writer.parts,
        )
        writer.finish(made)
    return made


def _migrations() -> list[tuple[str, str]]:
    labels = {model._meta.app_label for model in tables.carried().values()}
    applied = MigrationRecorder(connection).applied_migrations()
    return sorted(each for each in applied if each[0] in labels)


def _add_tables(writer: Writer, actor: Actor) -> None:
    named: set[str] = set()
    for model in tables.of_workspaces():
        rows = _rows(tables.rows_in(model, actor.workspace_id))
        writer.add_rows(part_for(model._meta.label), _noting_users(model, rows, named))
    members = set(actor.workspace.members.values_list("user", flat=True))
    users = _rows(User.objects.filter(id__in=named))
    writer.add_rows(
        part_for(User._meta.label),
        (user if user["id"] in members else _name_only(user) for user in users),
    )
    for model in tables.of_accounts():
        rows = _rows(model._base_manager.filter(user__in=members))
        writer.add_rows(part_for(model._meta.label), rows)


def _rows(found: QuerySet[Any]) -> Iterator[Row]:
    stored = found.order_by("pk").values_list().iterator(tables.rows_at_once(found.model))
    return map(values.encoder(found.model), stored)


def _noting_users(model: type[Model], rows: Iterator[Row], named: set[str]) -> Iterator[Row]:
    """Former members are named by plain ids. Text that merely looks like one does not count."""
    ids = [name for name, holds in DECLARATIONS[model].fields.items() if holds is Holds.NOTHING]
    for row in rows:
        named.update(v for name in ids if isinstance(v := row[name], str) and v.startswith("usr_"))
        yield row


def _name_only(user: Row) -> Row:
    """A former member's decisions keep their name. The rest is no longer this workspace's."""
    private = {"email": "", "last_login": None, "may_create_workspaces": False}
    return user | private | {"password": make_password(None)}
