"""Every read and write of a checkout goes through here, and none leaves it."""

import hashlib
import os
import re
import secrets
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mnemogate_client.errors import MnemogateError

LARGEST_FILE = 16 * 1024 * 1024
HAS_EXECUTABLE_BITS = os.name != "nt"

#: What the server leaves out of a skill too.
CLUTTER = {
    *(".git", ".hg", ".svn", ".idea", "node_modules", "__pycache__", "site-packages"),
    *(".venv", "venv", ".tox", ".nox", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
    *("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"),
}
_UNSAFE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff\\:]|(^|/)(\.{0,2}|\.git[. ]*|git~1)(/|$)", re.I)


def is_clutter(name: str) -> bool:
    return name in CLUTTER or name.startswith("._")


@dataclass(frozen=True)
class File:
    data: bytes
    executable: bool = False

    @cached_property
    def stamp(self) -> str:
        """What the lock file keeps of it."""
        return hashlib.sha256(self.data).hexdigest() + ("+x" if self.executable else "")


class Folder:
    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise MnemogateError(f"{root} is not a folder.")
        self.root = Path(os.path.realpath(root))

    def locate(self, path: str) -> Path:
        """Where a path really leads. Links are followed only while they stay inside."""
        if _UNSAFE.search(path):
            raise MnemogateError(f"{path!r} is not a plain path inside the folder.")
        real = Path(os.path.realpath(self.root / path))
        if self.root not in real.parents or _UNSAFE.search(real.relative_to(self.root).as_posix()):
            raise MnemogateError(
                f"{path} leads out of the folder, or into .git, through a symbolic link."
            )
        return real

    def read(self, path: str) -> File | None:
        real = self.locate(path)
        try:
            found = real.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        if not stat.S_ISREG(found.st_mode):
            raise MnemogateError(f"{path} is not a regular file. Move it away.")
        if found.st_size > LARGEST_FILE:
            raise MnemogateError(f"{path} is too large to be part of a document. Move it away.")
        return File(real.read_bytes(), bool(found.st_mode & stat.S_IXUSR))

    def write(self, path: str, file: File) -> None:
        """By replacing, so that it is never half written and no hard link is written through."""
        real = self.locate(path)
        real.parent.mkdir(parents=True, exist_ok=True)
        draft = real.with_name(f".mnemogate-{secrets.token_hex(8)}")
        try:
            with draft.open("xb") as output:
                output.write(file.data)
            mode = stat.S_IMODE((real if real.exists() else draft).stat().st_mode) & 0o666
            draft.chmod(mode | (mode & 0o444) >> 2 if file.executable else mode)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)

    def remove(self, path: str, keep: str = "") -> None:
        """A link goes, and not what it leads to. So do emptied folders, up to ``keep``."""
        self.locate(path)
        parent, _, name = path.rpartition("/")
        folder = self.locate(parent) if parent else self.root
        (folder / name).unlink()
        with suppress(OSError):
            while folder not in (self.root, self.locate(keep) if keep else None):
                folder.rmdir()
                folder = folder.parent

    def names_in(self, path: str) -> list[str]:
        real = self.locate(path)
        names = sorted(each.name for each in real.iterdir()) if real.is_dir() else []
        return [name for name in names if not is_clutter(name)]

    def files_in(self, path: str) -> Iterator[str]:
        """At any depth, relative to ``path``. A link to a folder is listed, and not entered."""
        for name in self.names_in(path):
            child = self.root / path / name
            if child.is_dir() and not child.is_symlink():
                yield from (f"{name}/{inner}" for inner in self.files_in(f"{path}/{name}"))
            else:
                yield name
