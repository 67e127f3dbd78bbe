"""The backup file: a ZIP of a manifest, the database, and what the data folder cannot lose."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile, ZipFile

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from pydantic import AwareDatetime, BaseModel, ValidationError

from memory.errors import Invalid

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
def opened(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """A backup that has been read to its last byte, and that this installation can take."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise Invalid(f"{path} cannot be read ({error.strerror}).") from None
    with file:
        try:
            backup = ZipFile(file)
            manifest = Manifest.model_validate_json(backup.read(MANIFEST))
            is_whole = backup.namelist() == [*manifest.members, MANIFEST] and not backup.testzip()
        except _DAMAGE:
            is_whole = False
        if not is_whole:
            raise Invalid(f"{path} is not a Mnemogate backup, or is damaged. Nothing was changed.")
        _refuse_unfit(manifest)
        yield backup, manifest


_DAMAGE = (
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
