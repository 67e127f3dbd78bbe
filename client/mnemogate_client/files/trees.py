"""The files of a checkout, or of a commit, read in the same way."""

import os
import posixpath
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from mnemogate_client.errors import MnemogateError
from mnemogate_client.files.folder import CLUTTER, LARGEST_FILE, File, Folder, is_clutter
from mnemogate_client.files.git import Git

_MOST_LINKS = 40
_LINKED_FOLDERS_DEEP = 3


class Tree(ABC):
    def __init__(self) -> None:
        #: Every file and link, and for each link what it says.
        self.paths: set[str] = set()
        self.links: dict[str, str] = {}
        #: Folders that were not entered: dependencies, caches and other repositories.
        self.unsearched: list[str] = []

    @abstractmethod
    def read(self, path: str) -> File | None: ...

    @abstractmethod
    def files_in(self, folder: str) -> Iterable[str]: ...

    def resolve(self, path: str) -> str | None:
        """Where it really is. None if links lead out of the tree, or round in a circle."""
        done: list[str] = []
        left, hops = path.split("/")[::-1], 0
        while left:
            if (name := left.pop()) == "..":
                if not done:
                    return None
                done.pop()
            elif name not in ("", "."):
                if (target := self.links.get("/".join([*done, name]))) is None:
                    done.append(name)
                elif (hops := hops + 1) > _MOST_LINKS or posixpath.isabs(target):
                    return None
                else:
                    left += target.split("/")[::-1]
        return "/".join(done)

    def has(self, path: str) -> bool:
        real = self.resolve(path)
        return real is None or real in self.paths or any(self.under(real))

    def under(self, folder: str) -> Iterator[str]:
        """What a real folder holds at any depth, relative to it."""
        start, ordered = f"{folder}/", self._ordered
        onward = (ordered[at] for at in range(bisect_left(ordered, start), len(ordered)))
        return (each[len(start) :] for each in takewhile(lambda e: e.startswith(start), onward))

    def through_links(self) -> Iterator[str]:
        """The further paths that links to folders give to files."""
        links: Iterable[str] = self.links
        for _ in range(_LINKED_FOLDERS_DEEP):
            seen = [
                (f"{link}/{name}", f"{real}/{name}")
                for link in links
                if (real := self.resolve(link)) and not link.startswith(f"{real}/")
                for name in self.under(real)
            ]
            yield from (path for path, _ in seen)
            links = [path for path, real in seen if real in self.links]

    @cached_property
    def _ordered(self) -> list[str]:
        return sorted(self.paths)


class WorkTree(Tree):
    """Git's ignore rules do not count here, since no agent heeds them."""

    def __init__(self, folder: Folder, tool_folders: Collection[str]) -> None:
        super().__init__()
        self.folder, self._tool_folders = folder, tool_folders
        waiting = [("", False)]
        while waiting:
            waiting += self._enter(*waiting.pop())

    def read(self, path: str) -> File | None:
        return self.folder.read(path)

    def files_in(self, folder: str) -> Iterable[str]:
        return self.folder.files_in(folder)

    def has(self, path: str) -> bool:
        return self.resolve(path) is None or os.path.exists(self.folder.root / path)  # noqa: PTH110

    def _enter(self, prefix: str, is_tools: bool) -> list[tuple[str, bool]]:
        """Note a folder's files, and give its folders. Nothing in a tool's own folder is spared."""
        try:
            with os.scandir(f"{self.folder.root}/{prefix}") as listing:
                entries = list(listing)
        except PermissionError:
            self.unsearched.append(prefix[:-1])
            return []
        is_spared = not is_tools or prefix.split("/")[-3:-2] == ["worktrees"]
        if prefix and is_spared and any(each.name == ".git" for each in entries):
            self.unsearched.append(prefix[:-1])
            return []
        folders = []
        for entry in entries:
            name, path = entry.name, prefix + entry.name
            if not entry.is_dir(follow_symlinks=False):
                self.paths.add(path)
                if entry.is_symlink():
                    self.links[path] = self._target_of(entry.path)
            elif name in CLUTTER and not is_tools:
                self.unsearched += [path] * (name != ".git")
            elif name != ".git":
                folders.append((f"{path}/", is_tools or name in self._tool_folders))
        return folders

    def _target_of(self, link: str) -> str:
        target = os.readlink(link)  # noqa: PTH115
        if os.path.isabs(target):  # noqa: PTH117
            target = os.path.relpath(os.path.realpath(target), os.path.dirname(link))  # noqa: PTH120
        return target.replace(os.sep, "/")


class CommitTree(Tree):
    def __init__(self, git: Git, commit: str) -> None:
        super().__init__()
        self._git = git
        #: For each path, its mode and its object's id.
        self.objects: dict[str, tuple[str, str]] = {}
        self._sizes: dict[str, int] = {}
        self._data: dict[str, bytes] = {}
        for line in os.fsdecode(git.run("ls-tree", "-rlz", commit)).split("\0")[:-1]:
            facts, path = line.split("\t", 1)
            mode, kind, name, size = facts.split()
            self.objects[path] = mode, name
            if kind == "blob":
                self.paths.add(path)
                self._sizes[path] = int(size)
            else:
                self.unsearched.append(path)
        links = [path for path in self.paths if self.objects[path][0] == "120000"]
        self.load(links)
        self.links = {path: os.fsdecode(self._data[path]) for path in links}

    def read(self, path: str) -> File | None:
        if (real := self.resolve(path)) is None:
            raise MnemogateError(f"{path} leads out of the folder through a symbolic link.")
        if real not in self.paths:
            if real in self.objects or any(self.under(real)):
                raise MnemogateError(f"{path} is not a regular file. Move it away.")
            return None
        if self._sizes[real] > LARGEST_FILE:
            raise MnemogateError(f"{path} is too large to be part of a document. Move it away.")
        self.load([real])
        return File(self._data[real], self.objects[real][0] == "100755")

    def files_in(self, folder: str) -> Iterable[str]:
        if (real := self.resolve(folder)) is None:
            raise MnemogateError(f"{folder} leads out of the folder through a symbolic link.")
        names = [name for name in self.under(real) if not any(map(is_clutter, name.split("/")))]
        self.load([f"{real}/{name}" for name in names])
        return names

    def load(self, paths: Iterable[str]) -> None:
        """Several at once, which spares a process for each."""
        wanted = [p for p in paths if p not in self._data and self._sizes[p] <= LARGEST_FILE]
        if not wanted:
            return
        asked = "".join(f"{self.objects[path][1]}\n" for path in wanted).encode()
        answer, at = self._git.run("cat-file", "--batch", given=asked), 0
        for path in wanted:
            at = answer.index(b"\n", at) + 1
            self._data[path] = answer[at : at + self._sizes[path]]
            at += self._sizes[path] + 1
