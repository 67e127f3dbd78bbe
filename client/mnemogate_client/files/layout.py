"""Where each of an agent's documents is in a tree, and which steering files are none of them."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from posixpath import basename

from mnemogate_client.errors import MnemogateError
from mnemogate_client.files.folder import HAS_EXECUTABLE_BITS, File
from mnemogate_client.files.lock import Lock, Tracked
from mnemogate_client.files.manifest import Approved, Files, Manifest
from mnemogate_client.files.survey import Survey
from mnemogate_client.files.trees import Tree, WorkTree

_RULE_FILES = {"agents": "AGENTS.md", "claude": "CLAUDE.md"}
_PULLED_KINDS = ("rulebook", "skill", "file")
#: As for git, a file has moved if half of it is the same.
_SAME_SHARE = 0.5


class Layout:
    def __init__(self, tree: Tree, manifest: Manifest, lock: Lock) -> None:
        self.tree, self.manifest, self.lock = tree, manifest, lock
        self.live = {each.id: each for each in manifest.documents}

    @cached_property
    def known(self) -> list[Tracked]:
        """What the lock file has, and then what it has yet to get."""
        known = list(self.lock.documents)
        listed = {document.id for each in known if (document := self.document(each))}
        for each in self.live.values():
            if each.kind in _PULLED_KINDS and each.id not in listed:
                tracked = self.placed(each)
                if not self.lock.named_only or self.tree.has(tracked.path):
                    known.append(tracked)
        taken = {each.path for each in known if self.document(each)}
        for tracked in known:
            self._follow_move(tracked, taken)
        return [each for each in known if self.document(each) or each.path not in taken]

    @cached_property
    def survey(self) -> Survey:
        placed = {each.path: each.kind for each in self.known if self.document(each)}
        return Survey(self.tree, self.manifest, placed)

    @cached_property
    def new(self) -> list[Tracked]:
        """What an agent would read, and is no document."""
        taken = {each.path for each in self.known}
        found = sorted(self.survey.found.items())
        return [Tracked("", kind, path) for path, kind in found if path not in taken]

    def document(self, tracked: Tracked) -> Approved | None:
        if tracked.id:
            return self.live.get(tracked.id)
        alike = [each for each in self.live.values() if each.kind == tracked.kind]
        there = (each for each in alike if self.placed(each).path == tracked.path)
        named = (each for each in alike if each.name == tracked.name and not each.path)
        return next(there, None) or next(named, None)

    def placed(self, document: Approved, path: str = "") -> Tracked:
        if document.kind == "skill" and "/" not in document.path:
            usual = f"{self.lock.skills}/{document.path or document.name}"
            # A bare name is also the whole path of a skill at the top of the tree.
            if f"{document.path}/SKILL.md" in self.tree.paths and not self.tree.has(usual):
                usual = document.path
        else:
            suffix = ".json" if document.kind == "setting" else ".md"
            usual = document.path or _RULE_FILES.get(document.name, document.name + suffix)
        return Tracked(document.name, document.kind, path or usual, document.id)

    def moved_to(self, tracked: Tracked) -> str:
        """Where it belongs, if it is still where it was before a move was approved."""
        document = self.document(tracked)
        if document and tracked.path in document.former_paths:
            return "" if (now := self.placed(document).path) == tracked.path else now
        return ""

    def files(self, tracked: Tracked) -> Files:
        """None if a link has made it the same file as another document."""
        if self.tree.links and tracked.path in self.survey.aliases:
            return {}
        document = self.document(tracked)
        approved = document.files if document else {}
        # An approved file can have a name that is otherwise passed over.
        names = {""}
        if tracked.kind == "skill":
            names = {*self.tree.files_in(tracked.path), *tracked.files, *tracked.pushed, *approved}
        found = {n: file for n in sorted(names) if (file := self.tree.read(tracked.path_of(n)))}
        if tracked.kind not in ("skill", "file"):
            return {name: File(file.data) for name, file in found.items()}
        if HAS_EXECUTABLE_BITS or not isinstance(self.tree, WorkTree):
            return found
        stamps = tracked.files | approved
        return {n: File(e.data, stamps.get(n, "").endswith("+x")) for n, e in found.items()}

    def is_blank(self, tracked: Tracked) -> bool:
        """A rule file with no words steers nothing, and cannot be a document."""
        is_new = tracked.kind == "rulebook" and not self.document(tracked)
        return is_new and not any(each.data.strip() for each in self.files(tracked).values())

    def require_own_place(self, tracked: Tracked) -> None:
        path = f"{tracked.path}/"
        for other in self.known:
            if other is tracked:
                return
            overlaps = path.startswith(f"{other.path}/") or other.path.startswith(path)
            if overlaps and self.document(other) and self.document(tracked):
                raise MnemogateError(
                    f"is taken by {other.name}. Pull {tracked.name}=ANOTHER-PATH instead."
                )

    def _follow_move(self, tracked: Tracked, taken: set[str]) -> None:
        """A moved document is looked for in its new place, and failing that in its old ones."""
        document = self.document(tracked)
        if not (document and document.former_paths):
            return
        now = self.placed(document).path
        if tracked.path in (now, *document.former_paths):
            free = (e for e in document.former_paths if e == tracked.path or e not in taken)
            tracked.path = next(filter(self.tree.has, [now, *free]), now)


def moves(
    gone: Sequence[tuple[Tracked, Files]], new: Sequence[tuple[Tracked, Files]]
) -> dict[str, str]:
    """For each path that is gone, the new one that has much the same in it."""
    scored = [
        (_likeness(before, after), basename(old.path) == basename(to.path), old.path, to.path)
        for old, before in gone
        for to, after in new
        if old.kind == to.kind
    ]
    found: dict[str, str] = {}
    for likeness, _, old_path, new_path in sorted(scored, reverse=True):
        if likeness >= _SAME_SHARE and old_path not in found and new_path not in found.values():
            found[old_path] = new_path
    return found


def _likeness(one: Mapping[str, File], other: Mapping[str, File]) -> float:
    def lines(files: Mapping[str, File]) -> list[bytes]:
        return [line for file in files.values() for line in file.data.splitlines() if line.strip()]

    return SequenceMatcher(None, lines(one), lines(other)).quick_ratio()
