"""Documents as the files that they came from."""

import io
import os
import stat
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from memory.errors import Invalid
from memory.formats.encodings import UTF_8, encode
from memory.formats.entries import EntryData, Kind
from memory.formats.merge import render
from memory.formats.paths import check_path

_READ_BITS = 0o444
_EXECUTE_BITS = 0o111
_UNIX = 3


class ExportedFile(NamedTuple):
    path: str
    data: bytes
    executable: bool = False


class Export(NamedTuple):
    files: list[ExportedFile]
    notes: list[str]


def default_path(kind: Kind, name: str) -> str:
    """Where a document goes that remembers no path."""
    return name + {Kind.SKILL: "", Kind.FILE: "", Kind.SETTING: ".json"}.get(kind, ".md")


def files_of(kind: Kind, entries: Sequence[EntryData], *, path: str, encoding: str) -> Export:
    """One file at ``path``, or a skill's files, each with its own path and encoding."""
    notes: list[str] = []

    def encoded(text: str, wanted: str, name: str) -> bytes:
        try:
            return encode(text, wanted or UTF_8)
        except Invalid:
            notes.append(f"{name} is written as UTF-8, because its text no longer fits {wanted}.")
            return encode(text, UTF_8)

    if not kind.has_files:
        return Export([ExportedFile(path, encoded(render(kind, entries), encoding, path))], notes)
    files = [
        ExportedFile(
            path if kind == Kind.FILE else entry.path,
            encoded(entry.body, entry.encoding, entry.path) if entry.blob is None else entry.blob,
            entry.executable,
        )
        for entry in entries
    ]
    return Export(files, notes)


def write(export: Export, kind: Kind, to: Path) -> list[Path]:
    """Write into the folder ``to``, or, for a single file, to ``to`` if that is no folder."""
    try:
        if not export.files and kind == Kind.FILE:
            raise Invalid("This version has no file, as it was revoked. Choose another version.")
        # Every target is checked before the first is written.
        if kind == Kind.SKILL or to.is_dir():
            targets = [_inside(to, file.path) for file in export.files]
        else:
            targets = [to]
        for target, file in zip(targets, export.files, strict=True):
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(file.data)
            if kind.has_files:
                _set_executable(target, file.executable)
    except OSError as error:
        raise Invalid(
            f"{error.filename or to} cannot be written: {error.strerror}. Choose another place."
        ) from None
    return targets


def zipped(export: Export, folder: str) -> bytes:
    """A ZIP archive with the files inside ``folder``. The same export gives the same bytes."""
    prefix = f"{check_path(folder)}/" if folder else ""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in export.files:
            info = zipfile.ZipInfo(prefix + check_path(file.path))
            info.create_system = _UNIX
            info.external_attr = (stat.S_IFREG | (0o755 if file.executable else 0o644)) << 16
            archive.writestr(info, file.data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _inside(folder: Path, path: str) -> Path:
    target = folder / check_path(path)
    if not Path(os.path.realpath(target)).is_relative_to(os.path.realpath(folder)):
        raise Invalid(
            f"{target} leads out of {folder} through a symbolic link. "
            "Remove the link, or choose another folder."
        )
    return target


def _set_executable(file: Path, executable: bool) -> None:
    mode = stat.S_IMODE(file.stat().st_mode)
    wanted = mode | (mode & _READ_BITS) >> 2 if executable else mode & ~_EXECUTE_BITS
    if wanted != mode:
        file.chmod(wanted)
