"""Paths that mean the same file, inside their folder, on every system."""

import re
import unicodedata
from collections.abc import Iterable

from memory import limits
from memory.errors import Invalid

_LONGEST_NAME_BYTES = 255
_UNSAFE = [
    (re.compile(pattern, re.I), problem)
    for pattern, problem in [
        (
            r"[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u206f\ufeff]",
            "has a control or direction character. Remove it",
        ),
        (r"[\ud800-\udfff]", "is not valid Unicode. Rename the file"),
        (r"\\", "has a backslash. Separate folders with /"),
        (r"^/|^[a-z]:", "is absolute. Give it relative to the folder"),
        (r"(^|/)\.\.(/|$)", "leaves its folder. Write it without '..'"),
        (r"(^|/)\.?(/|$)", "has an empty or '.' part. Write it like references/notes.md"),
        # macOS ignores joiners in a name, and Windows knows .git as git~1 too.
        (
            r"(^|/)([\u200c\u200d]*"
            + r"[\u200c\u200d]*".join([r"\.", *"git", ""])
            + "|git~1)(/|$)",
            "reaches into .git. Leave that out",
        ),
        (r'[<>:"|?*]', 'has one of < > : " | ? *, which Windows forbids. Rename the file'),
        (r"[. ](/|$)", "has a name that ends in a dot or space, which Windows drops. Rename it"),
        (
            r"(^|/)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|/|$)",
            "has a name that Windows reserves. Rename it",
        ),
    ]
]


def check_path(path: str) -> str:
    """Return the path if it is safe to write inside a folder."""
    if len(path) > limits.PATH_CHARACTERS:
        raise Invalid(
            f"The path {path[:40]!r}... is longer than {limits.PATH_CHARACTERS} characters. "
            "Shorten it."
        )
    for pattern, problem in _UNSAFE:
        if pattern.search(path):
            raise Invalid(f"The path {path!r} {problem}.")
    if any(len(name.encode()) > _LONGEST_NAME_BYTES for name in path.split("/")):
        raise Invalid(
            f"The path {path!r} has a name longer than {_LONGEST_NAME_BYTES} bytes. Shorten it."
        )
    return path


class TakenPaths:
    """The files of one folder, as a file system that ignores letter case sees them."""

    def __init__(self, paths: Iterable[str] = ()) -> None:
        self._files: dict[str, str] = {}
        self._folders: dict[str, str] = {}
        for path in paths:
            self.take(path)

    def take(self, path: str) -> str | None:
        """Add a path. Return an earlier one that cannot exist beside it, if there is one."""
        folded = unicodedata.normalize("NFC", path.casefold())
        folders = [folded[:at] for at, character in enumerate(folded) if character == "/"]
        clash = self._folders.get(folded) or next(
            (self._files[name] for name in (folded, *folders) if name in self._files), None
        )
        self._files[folded] = path
        self._folders.update(dict.fromkeys(folders, path))
        return clash


def check_apart(paths: Iterable[str]) -> None:
    taken = TakenPaths()
    for path in paths:
        if clash := taken.take(path):
            raise Invalid(
                f"The paths {clash!r} and {path!r} cannot both exist: they differ only in letter "
                "case, or one is a folder of the other. Rename one."
            )
