"""The order of the steps, which is what makes a backup consistent and a restore safe to crash."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from zipfile import ZipFile

from django.db import DatabaseError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from audit import checkpoint_files, signing_key
from memory.errors import Conflict
from mnemogate.operations import after_restore, data_lock, migrate
from mnemogate.operations.backups import container, data_files, encryption, postgresql, sqlite
from mnemogate.operations.backups.container import Manifest


def back_up(path: Path, *, force: bool = False, public_keys: Sequence[str] = ()) -> Manifest:
    """An older database is taken as it is, so that one can be made before an upgrade."""
    recipients = encryption.recipients_in(public_keys)
    migrate.ensure_current(upgrade=False)
    if checkpoint_files.workspaces() and not force:
        _refuse_without_the_signing_key()
    with container.created(path, recipients) as backup:
        return _fill(backup)


def restore(path: Path, key_file: Path | None = None) -> tuple[Manifest, after_restore.Outcome]:
    identities = []
    if key_file:
        with container.readable(key_file) as file:
            identities = encryption.identities_in(file)
    with container.opened(path, identities) as (backup, manifest), data_lock.alone():
        _refuse_if_in_use()
        try:
            with migrate.alone():
                with _engine().prepared(backup, manifest) as replace:
                    data_files.supply_missing(backup)
                    after_restore.begin(data_files.public_key(backup))
                    replace()
                return manifest, after_restore.finish()
        except (OSError, DatabaseError) as error:
            raise Conflict(f"The restore did not finish: {' '.join(str(error).split())}") from None


def adopt() -> after_restore.Outcome:
    """Do what follows a restore, for a database that was put back by other means."""
    with data_lock.alone():
        _refuse_if_in_use()
        with migrate.alone():
            after_restore.begin()
            return after_restore.finish()


def _fill(backup: ZipFile) -> Manifest:
    made_at = timezone.now()
    migrations = list(MigrationRecorder(connection).applied_migrations())
    details = _engine().dump(backup)
    data_files.save(backup)
    manifest = Manifest.model_validate(
        details
        | {
            "format": "mnemogate-backup/1",
            "made_at": made_at,
            "vendor": connection.vendor,
            "migrations": migrations,
            "members": backup.namelist(),
        }
    )
    backup.writestr(container.MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def _refuse_without_the_signing_key() -> None:
    """Nightly backups would otherwise push out the last copy of it."""
    try:
        signing_key.public_key()
    except signing_key.LostKey as lost:
        raise Conflict(f"{lost} To back up without it, add --force.") from None


def _refuse_if_in_use() -> None:
    if _engine().is_in_use():
        raise Conflict(data_lock.IN_USE)


def _engine() -> ModuleType:
    return sqlite if connection.vendor == "sqlite" else postgresql
