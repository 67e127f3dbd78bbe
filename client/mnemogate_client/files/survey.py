"""Finding every file in a tree that steers an agent."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from mnemogate_client.errors import MnemogateError
from mnemogate_client.files import lock
from mnemogate_client.files.folder import is_clutter
from mnemogate_client.files.manifest import Manifest
from mnemogate_client.files.trees import Tree

#: Codex reads it instead of AGENTS.md, so even approved text there takes other text away.
_OVERRIDE = "AGENTS.override.md"
_IN_ANY_CASE = ("/agents.md", "/claude.md", "/gemini.md")
#: It may follow a variable that names the project's folder.
_PATH_IN_TEXT = re.compile(r"(?:\$\w++/|\./|/)?([\w.-]++(?:/[\w.-]++)*+)")


class Survey:
    """``placed`` gives the kind of each path that is a document's already."""

    def __init__(self, tree: Tree, manifest: Manifest, placed: Mapping[str, str]) -> None:
        self._tree, self._manifest, self._placed = tree, manifest, placed
        #: The kind of each file, or skill's folder, that is a document or should be one.
        self.found: dict[str, str] = {}
        #: Those among them that steer only because another includes them.
        self.included: set[str] = set()
        #: Links that only show a tool what is governed elsewhere, and where that is.
        self.aliases: dict[str, str] = {}
        #: What may steer an agent and is not governed, with the reason.
        self.ungoverned: dict[str, str] = {}
        paths = [*tree.paths, *tree.through_links()]
        self._follow_includes(self._find([*filter(manifest.any_place.search, paths)]))
        self._name_the_rest(paths)
        self._name_what_is_referred_to()
        # A document is checked until it is retired, even if its path is exempt.
        self.ungoverned = {p: why for p, why in self.ungoverned.items() if p not in self.found}
        self._fold_links()

    def _find(self, candidates: list[str]) -> list[str]:
        """Gives those in which ``@path`` includes another file."""
        places = {}
        for path in sorted(candidates):
            if self._manifest.is_exempt(path):
                self.ungoverned[path] = "it is exempt"
            elif self._tree.has(path):
                places[path] = self._manifest.place_of(path)
        self.found = {path: kind for path, kind in self._placed.items() if self._tree.has(path)}
        folders = {posixpath.dirname(p): p for p, place in places.items() if place.kind == "skill"}
        for folder in sorted(folders, key=len):
            if not folder:
                self.ungoverned[folders[folder]] = "a skill needs a folder of its own"
            elif not self.covers(folder):
                self.found[folder] = "skill"
        for path, place in places.items():
            if place.kind != "skill" and not self.covers(path):
                self.found[path] = place.kind
        return [path for path, place in places.items() if place.includes]

    def _follow_includes(self, waiting: list[str]) -> None:
        seen = {*waiting, lock.NAME}
        while waiting:
            for path in self._includes_of(waiting.pop()):
                if path in seen or not self._is_file(path):
                    continue
                seen.add(path)
                if self._manifest.is_exempt(path):
                    self.ungoverned[path] = "it is exempt"
                    continue
                is_prose = path.lower().endswith(tuple(self._manifest.prose_suffixes))
                waiting += [path] * is_prose
                if not self.covers(path):
                    self.found[path] = "rulebook" if is_prose else "file"
                    self.included.add(path)

    def _includes_of(self, path: str) -> Iterator[str]:
        text = self._text_of(path)
        # Tools differ on whether a link's includes start from the link, or from its target.
        folders = {posixpath.dirname(each) for each in (path, self._tree.resolve(path) or path)}
        for found in re.finditer(self._manifest.include, text) if "@" in text else ():
            written = (found[1] or "").replace("\\ ", " ")
            for folder in sorted(folders) if written else ():
                target = posixpath.normpath(posixpath.join(folder, written))
                if written.startswith("~/") or target.startswith(("/", "../")):
                    self.ungoverned[written] = f"{path} includes it from outside the folder"
                else:
                    yield target

    def _name_the_rest(self, paths: list[str]) -> None:
        tree, manifest = self._tree, self._manifest
        in_own_folder = re.compile(rf"(?:{'|'.join(map(re.escape, manifest.own_folders))})/")
        for path in filter(in_own_folder.search, paths):
            is_folder = path in tree.links and any(tree.under(tree.resolve(path) or path))
            if not (self.covers(path) or is_folder or any(map(is_clutter, path.split("/")))):
                self.ungoverned.setdefault(path, "no tool is known to read it by itself")
        for path in paths:
            if path[-10:].lower() in _IN_ANY_CASE and not self.covers(path):
                why = "tools read it only where file names ignore case"
                self.ungoverned.setdefault(path, why)
        for skill in [path for path, kind in self.found.items() if kind == "skill"]:
            for name in tree.under(skill):
                parts = name.split("/")[:-1]
                if left_out := next(
                    (e for e in parts if is_clutter(e) and e != "__pycache__"), None
                ):
                    folder = "/".join([skill, *parts[: parts.index(left_out) + 1]])
                    self.ungoverned[folder] = "a skill's dependencies are no part of it"
        for path in (each for each in tree.links if tree.resolve(each) is None):
            if self.covers(path) or manifest.is_exempt(path):
                continue
            if manifest.is_in_own_folder(path) or posixpath.basename(path) == "skills":
                # Reading it fails, and says why.
                self.found[path] = "file"
                self.ungoverned.pop(path, None)
            else:
                self.ungoverned[path] = "it is a link out of the folder"

    def _name_what_is_referred_to(self) -> None:
        """Such as a script that a hook runs. Most of these are ordinary source files."""
        for path, kind in self.found.items():
            if kind == "file" and self._manifest.is_in_own_folder(path):
                for written in _PATH_IN_TEXT.findall(self._text_of(path)):
                    if (written := written.rstrip(".")) in self._tree.paths and not self.covers(
                        written
                    ):
                        why = f"{path} refers to it. To govern it, add it in .mnemogate.json"
                        self.ungoverned.setdefault(written, why)

    def _text_of(self, path: str) -> str:
        """Only the paths in it are wanted. One that cannot be read fails by itself."""
        with suppress(MnemogateError, OSError):
            if file := self._tree.read(path):
                is_wide = file.data.startswith((b"\xff\xfe", b"\xfe\xff"))
                return file.data.decode("utf-16" if is_wide else "utf-8-sig", "replace")
        return ""

    def _fold_links(self) -> None:
        if not self._tree.links:
            return
        alike = defaultdict(list)
        for path in self.found:
            alike[self._tree.resolve(path)].append(path)
        for real, paths in alike.items():
            kept: list[str] = []

            def rank(path: str, real: str | None = real) -> tuple[bool, bool, int, bool, str]:
                is_new, is_link = path not in self._placed, path != real
                return is_new, is_link and not is_new, len(self._project_of(path)), is_link, path

            for path in sorted(paths, key=rank) if real else ():
                if first := next((each for each in kept if self._repeats(path, each)), None):
                    self.aliases[path] = first
                else:
                    kept.append(path)
        self.found = {path: kind for path, kind in self.found.items() if path not in self.aliases}

    def _repeats(self, path: str, first: str) -> bool:
        """Whether it only gives text to a tool where that text applies already."""
        kind, name = self.found[path], posixpath.basename(path)
        if kind != self.found[first] or name == _OVERRIDE:
            return False
        is_within = self._project_of(path).startswith(self._project_of(first))
        return kind == "skill" or (is_within and (kind != "file" or first.endswith(name)))

    def _project_of(self, path: str) -> str:
        """The folder that a file is about: its own, or that of its tool's folder."""
        project = ""
        for name in path.split("/")[:-1]:
            if name in self._manifest.tool_folders:
                break
            project += f"{name}/"
        return project

    def covers(self, path: str) -> bool:
        folder = path
        while folder := posixpath.dirname(folder):
            if self.found.get(folder) == "skill":
                return True
        return path in self.found

    def _is_file(self, path: str) -> bool:
        with suppress(MnemogateError, OSError):
            return self._tree.resolve(path) is None or self._tree.read(path) is not None
        # It is too large, say, or else a folder.
        return self._tree.resolve(path) in self._tree.paths
