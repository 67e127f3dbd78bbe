"""The files that go with the database. A restore supplies missing ones, and replaces none."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from django.conf import settings

from audit import checkpoint_files, signing_key, storage
from audit.files import whole_file
from mnemogate.config import data_folder

_PREFIX = "files"
_SIGNING_KEY = f"{_PREFIX}/{signing_key.KEY_FILE}"


def save(backup: ZipFile) -> None:
    """Call it after the database is read: these may be newer than that, but never older."""
    for name, place in _places().items():
        for path in _files_in(place):
            member = PurePosixPath(_PREFIX, name, *path.relative_to(place).parts)
            with path.open("rb") as file, backup.open(str(member), "w", force_zip64=True) as copy:
                shutil.copyfileobj(file, copy)


def supply_missing(backup: ZipFile) -> None:
    for member in backup.namelist():
        path = _destination(member)
        if path and not path.exists():
            with (
                suppress(FileExistsError),
                backup.open(member) as copy,
                whole_file(path, replace=False) as file,
            ):
                shutil.copyfileobj(copy, file)


def public_key(backup: ZipFile) -> str:
    """The key under which the backup's logs were signed, in hex. It may not be this folder's."""
    if _SIGNING_KEY not in backup.namelist():
        return ""
    return signing_key.public_half(backup.read(_SIGNING_KEY).decode())


def _places() -> dict[str, Path]:
    names = (signing_key.KEY_FILE, checkpoint_files.FOLDER, "ledger", data_folder.SAMPLE_MARKER)
    places = {name: settings.DATA_FOLDER / name for name in names}
    if archive := storage.folder():
        places[storage.DEFAULT_FOLDER] = archive
    return places


def _files_in(place: Path) -> Iterator[Path]:
    for path in [place, *sorted(place.rglob("*"))]:
        if path.is_file() and path.suffix not in (".lock", ".partial"):
            yield path


def _destination(member: str) -> Path | None:
    match PurePosixPath(member).parts:
        case prefix, name, *rest if prefix == _PREFIX and ".." not in rest:
            place = _places().get(name)
            return place.joinpath(*rest) if place else None
    return None
