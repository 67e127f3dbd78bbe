"""Folders, archives and uploads as one thing: a list of files that are read only when wanted."""

import io
import os
import posixpath
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats.encodings import UTF_8, decode

_CLUTTER = {
    *(".git", ".hg", ".svn", ".idea", "node_modules", "__pycache__", "site-packages"),
    *(".venv", "venv", ".tox", ".nox", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
    *("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"),
}
_VIRTUALENV_MARK = "pyvenv.cfg"
_UNIX = 3
_ENCRYPTED = 1
_DAMAGED_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True, slots=True)
class Member:
    """A file that may be imported. ``read(n)`` gives at most n bytes, or raises Invalid."""

    path: str
    where: str
    read: Callable[[int], bytes]
    executable: bool | None = None
    link: "Link | None" = None


@dataclass(frozen=True, slots=True)
class Link:
    """``target`` is the file it leads to, as a member's path. Empty if it must not be followed."""

    target: str = ""
    may_be_folder: bool = False
    #: The folder in the same tree that it leads to instead: "" or ending in a slash.
    folder: str | None = None
    #: The file is no link itself, but was reached through one to its folder.
    is_by_folder: bool = False


def is_clutter(path: str) -> bool:
    return any(part in _CLUTTER or part.startswith("._") for part in path.split("/"))


def printable(name: str) -> str:
    return name if name.isprintable() else repr(name)[1:-1]


def on_disk(file: Path, path: str) -> Member:
    try:
        executable = bool(file.stat().st_mode & stat.S_IXUSR)
    except OSError:
        executable = False
    return Member(path, printable(str(file)), partial(_read_file, file), executable)


def in_tree(root: Path, path: str) -> Member | None:
    """The file at this path, if there is one. It says so if links lead elsewhere."""
    file = root / path
    if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises on an unreadable parent
        return None
    link = _link(file, root.resolve())
    return replace(on_disk(file, path), link=None if link.target == path else link)


def in_memory(path: str, data: bytes) -> Member:
    return Member(_tidy(path), printable(path), lambda most: data[:most])


def in_folder(root: Path, on_error: Callable[[str, str], None]) -> Iterator[Member]:
    real_root = root.resolve()
    waiting = [root]
    while waiting:
        folder = waiting.pop()
        try:
            with os.scandir(folder) as listing:
                children = sorted(listing, key=lambda child: child.name)
        except OSError as error:
            where = printable(str(folder))
            on_error(where, _unreadable(where, error).detail)
            continue
        if folder != root and any(child.name == _VIRTUALENV_MARK for child in children):
            continue
        for child in children:
            file = folder / child.name
            if is_clutter(child.name):
                continue
            if child.is_dir(follow_symlinks=False):
                waiting.append(file)
                continue
            member = on_disk(file, file.relative_to(root).as_posix())
            yield replace(member, link=_link(file, real_root)) if child.is_symlink() else member


def in_archive(data: bytes, where: str) -> list[Member]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGED_ZIP:
        raise Invalid(f"{where} is not a ZIP archive, or is damaged. Pack it again.") from None
    members = []
    for info in archive.infolist():
        path = _tidy(_name_of(info))
        if path.endswith("/") or not path:
            continue
        mode = info.external_attr >> 16 if info.create_system == _UNIX else 0
        member_where = f"{where}/{printable(path)}"
        members.append(
            Member(
                path,
                member_where,
                partial(_read_zipped, archive, info, member_where),
                executable=bool(mode & stat.S_IXUSR) if mode else None,
                link=Link(may_be_folder=True) if stat.S_ISLNK(mode) else None,
            )
        )
    return without_clutter(members)


def with_links_followed(members: list[Member]) -> list[Member]:
    """An archive holds a link as a file whose content is the path that it leads to."""
    files = {member.path: member for member in members if member.link is None}

    def followed(link: Member) -> Member:
        try:
            written = link.read(limits.PATH_CHARACTERS).decode(errors="replace")
        except Invalid:
            return link
        target = posixpath.normpath(posixpath.join(posixpath.dirname(link.path), written))
        if target in files:
            return replace(files[target], path=link.path, where=link.where, link=Link(target))
        is_folder = any(path.startswith(f"{target}/") for path in files)
        return replace(link, link=Link(folder=f"{target}/")) if is_folder else link

    return [followed(member) if member.link else member for member in members]


def without_clutter(members: Iterable[Member]) -> list[Member]:
    kept = [member for member in members if not is_clutter(member.path)]
    virtualenvs = tuple(
        member.path.removesuffix(_VIRTUALENV_MARK)
        for member in kept
        if member.path.endswith("/" + _VIRTUALENV_MARK)
    )
    return [member for member in kept if not member.path.startswith(virtualenvs)]


class ImportTooLarge(TooLarge):
    """Ends the whole import, where a file that is too large is only skipped."""


class Budget:
    """Counts what one import has really read, whatever sizes were declared."""

    def __init__(self) -> None:
        self._bytes = 0
        self._files = 0

    def read(self, member: Member) -> bytes:
        """The member's bytes, or one more than a file may have."""
        data = member.read(limits.FILE_BYTES + 1)
        self._bytes += len(data)
        self._files += 1
        if self._bytes > limits.IMPORT_BYTES or self._files > limits.IMPORT_FILES:
            raise ImportTooLarge(
                f"One import can read at most {limits.IMPORT_FILES:,} files and "
                f"{limits.IMPORT_BYTES // limits.MIB} MiB. Import fewer at a time."
            )
        return data


def _link(file: Path, real_root: Path) -> Link:
    target = Path(os.path.realpath(file))
    try:
        if target.is_relative_to(real_root) and target.is_file():
            return Link(target.relative_to(real_root).as_posix())
        if target.is_relative_to(real_root) and target.is_dir():
            return Link(folder="".join(f"{part}/" for part in target.relative_to(real_root).parts))
        return Link(may_be_folder=target.is_dir())
    except OSError:
        return Link()


def _read_file(file: Path, most: int) -> bytes:
    where = printable(str(file))
    try:
        if not stat.S_ISREG(file.stat().st_mode):  # opening a pipe would wait for ever
            raise Invalid(f"{where} is not a regular file. Copy its content into one.")
        with file.open("rb") as stream:
            return stream.read(most)
    except OSError as error:
        raise _unreadable(where, error) from None


def _read_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo, where: str, most: int) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise Invalid(f"{where} is encrypted. Pack it again without a password.")
    # zipfile bounds what it unpacks at a time for these two methods only.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Invalid(f"{where} is compressed in an unusual way. Pack it again as an ordinary ZIP.")
    try:
        with archive.open(info) as stream:
            return stream.read(most)
    except _DAMAGED_ZIP:
        raise Invalid(f"{where} is damaged in the archive. Pack it again.") from None


def _name_of(info: zipfile.ZipInfo) -> str:
    """Many packers write UTF-8 names without saying so, and zipfile reads those as CP437."""
    with suppress(UnicodeEncodeError, Invalid):
        name, encoding = decode(info.filename.encode("cp437"), "A name")
        if encoding == UTF_8:
            return name
    return info.filename


def _tidy(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./")


def _unreadable(where: str, error: OSError) -> Invalid:
    return Invalid(f"{where} cannot be read: {error.strerror}. Check its permissions.")
