"""The backup file: a ZIP of a manifest, the database, and what the data folder cannot lose."""

import glob
import signal
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from pydantic import AwareDatetime, BaseModel, ValidationError
from pyrage.x25519 import Identity, Recipient

from audit.files import whole_file
from memory.errors import Invalid
from mnemogate.operations.backups.encryption import decrypted, encrypting

MANIFEST = "manifest.json"
_DATABASES = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}


class Manifest(BaseModel):
    format: Literal["mnemogate-backup/1"]
    made_at: AwareDatetime
    vendor: Literal["sqlite", "postgresql"]
    migrations: list[tuple[str, str]]
    members: list[str]
    #: For PostgreSQL: each table's columns, and the last id that its sequence gave.
    columns: dict[str, list[str]] = {}
    sequences: dict[str, int] = {}


@contextmanager
def created(path: Path, recipients: Sequence[Recipient] = ()) -> Iterator[ZipFile]:
    """A private ZIP file, which appears whole when the block ends."""
    if settings.DATA_FOLDER in path.resolve().parents:
        raise Invalid(
            "Keep backups outside the data folder, which erasure promises to leave clean."
        )
    # So that a plain `kill` unwinds, and takes the half-written file with it.
    before = signal.signal(signal.SIGTERM, lambda *_: sys.exit("The backup was stopped."))
    try:
        for left_by_a_kill in path.parent.glob(f".{glob.escape(path.name)}.*.partial"):
            left_by_a_kill.unlink()
        with (
            whole_file(path) as target,
            encrypting(target, recipients) as file,
            ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as made,
        ):
            yield made
    except OSError as error:
        raise Invalid(f"{path} cannot be written ({error.strerror}).") from None
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def opened(path: Path, identities: Sequence[Identity] = ()) -> Iterator[tuple[ZipFile, Manifest]]:
    """A backup that has been read to its last byte, and that this installation can take."""
    with readable(path) as source, decrypted(source, identities) as file:
        try:
            backup = ZipFile(file)
            manifest = Manifest.model_validate_json(backup.read(MANIFEST))
            is_whole = backup.namelist() == [*manifest.members, MANIFEST] and not backup.testzip()
        except DAMAGE:
            is_whole = False
        if not is_whole:
            raise Invalid(f"{path} is not a Mnemogate backup, or is damaged. Nothing was changed.")
        _refuse_unfit(manifest)
        yield backup, manifest


def readable(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise Invalid(f"{path} cannot be read ({error.strerror}).") from None


DAMAGE = (
    BadZipFile,
    zlib.error,
    ValidationError,
    KeyError,
    ValueError,
    EOFError,
    OSError,
    RuntimeError,  # a flipped bit can claim a password, or another compression
)


def _refuse_unfit(manifest: Manifest) -> None:
    if manifest.vendor != connection.vendor:
        raise Invalid(
            f"This is a backup of {_DATABASES[manifest.vendor]}, and this installation is on "
            f"{_DATABASES[connection.vendor]}. Nothing was changed."
        )
    if set(manifest.migrations) - MigrationLoader(None).disk_migrations.keys():
        raise Invalid("This backup is from a newer release. Upgrade first. Nothing was changed.")
