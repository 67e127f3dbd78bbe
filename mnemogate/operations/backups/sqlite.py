"""Copying the embedded database out and back in."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from zipfile import ZipFile

from django.conf import settings
from django.db import connection

from memory.errors import Invalid
from mnemogate.config import data_folder
from mnemogate.operations.backups.container import Manifest

_MEMBER = "database.sqlite3"


def dump(backup: ZipFile) -> dict[str, Any]:
    """One consistent copy, while writers go on."""
    connection.ensure_connection()
    with (
        NamedTemporaryFile(dir=settings.DATA_FOLDER) as named,
        closing(sqlite3.connect(named.name)) as copy,
        Path(named.name).open("rb") as file,
    ):
        copy.execute("PRAGMA journal_mode=OFF")
        # The copy loses its name while it is still empty, so not even a kill leaves it behind.
        named.close()
        connection.connection.backup(copy)
        with backup.open(_MEMBER, "w", force_zip64=True) as member:
            shutil.copyfileobj(file, member)
    return {}


def is_in_use() -> bool:
    """Only the last connection gets this lock. Closing it folds the WAL into the file."""
    try:
        with closing(sqlite3.connect(_database(), timeout=2)) as database:
            database.execute("PRAGMA locking_mode=EXCLUSIVE")
            database.execute("BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:
        # Any other error is a damaged database, which is what a restore is for.
        return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
    return False


@contextmanager
def prepared(backup: ZipFile, manifest: Manifest) -> Iterator[Callable[[], None]]:
    """Gives the one step that replaces the database."""
    staged = data_folder.private_file(settings.DATA_FOLDER / data_folder.STAGED_DATABASE)

    def replace() -> None:
        connection.close()
        for suffix in ("-wal", "-shm", "-journal"):
            Path(f"{_database()}{suffix}").unlink(missing_ok=True)
        staged.replace(_database())

    try:
        _unpack(backup, staged)
        yield replace
    finally:
        staged.unlink(missing_ok=True)


def _unpack(backup: ZipFile, staged: Path) -> None:
    try:
        with backup.open(_MEMBER) as member, staged.open("wb") as file:
            shutil.copyfileobj(member, file)
            file.flush()
            os.fsync(file.fileno())
        with closing(sqlite3.connect(f"{staged.as_uri()}?immutable=1", uri=True)) as database:
            is_sound = database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    except (KeyError, sqlite3.DatabaseError):
        is_sound = False
    if not is_sound:
        raise Invalid("The database in this backup is damaged. Nothing was changed.")


def _database() -> Path:
    return Path(connection.settings_dict["NAME"])
