"""The order of the steps, which is what makes a backup consistent and a restore safe to crash."""

from pathlib import Path
from types import ModuleType
from zipfile import ZipFile

from django.db import DatabaseError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from audit import outside, signing
from memory.errors import Conflict
from mnemogate import database, occupancy, recovery
from mnemogate.backups import companions, container, postgresql, sqlite
from mnemogate.backups.container import Manifest


def back_up(path: Path, *, force: bool = False) -> Manifest:
    """An older database is taken as it is, so that one can be made before an upgrade."""
    database.ensure_current(upgrade=False)
    if outside.workspaces() and not force:
        _refuse_without_the_signing_key()
    with container.created(path) as backup:
        return _fill(backup)


def restore(path: Path) -> tuple[Manifest, recovery.Outcome]:
    with container.opened(path) as (backup, manifest), occupancy.alone():
        _refuse_if_in_use()
        try:
            with database.alone():
                with _engine().prepared(backup, manifest) as replace:
                    companions.supply_missing(backup)
                    recovery.begin(companions.public_key(backup))
                    replace()
                return manifest, recovery.finish()
        except (OSError, DatabaseError) as error:
            raise Conflict(f"The restore did not finish: {' '.join(str(error).split())}") from None


def adopt() -> recovery.Outcome:
    """Do what follows a restore, for a database that was put back by other means."""
    with occupancy.alone():
        _refuse_if_in_use()
        with database.alone():
            recovery.begin()
            return recovery.finish()


def _fill(backup: ZipFile) -> Manifest:
    made_at = timezone.now()
    migrations = list(MigrationRecorder(connection).applied_migrations())
    details = _engine().dump(backup)
    companions.save(backup)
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
        signing.public_key()
    except signing.LostKey as lost:
        raise Conflict(f"{lost} To back up without it, add --force.") from None


def _refuse_if_in_use() -> None:
    if _engine().is_in_use():
        raise Conflict(occupancy.IN_USE)


def _engine() -> ModuleType:
    return sqlite if connection.vendor == "sqlite" else postgresql
