"""A folder with an agent's files in it, and what is remembered of them between commands."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

from mnemogate_client.clients import Client
from mnemogate_client.errors import MnemogateError, NotFound
from mnemogate_client.files import lock as locks
from mnemogate_client.files.folder import File, Folder
from mnemogate_client.files.git import Git
from mnemogate_client.files.layout import Layout
from mnemogate_client.files.lock import Lock, Tracked
from mnemogate_client.files.manifest import Files, Manifest
from mnemogate_client.files.trees import WorkTree
from mnemogate_client.replies import Proposal


class Checkout:
    """Outside git, the lock file has what was last pulled and pushed. In git that would make
    branches conflict, so it is kept for each branch in git's own folder, and the lock file is
    written only to say where documents are."""

    def __init__(self, client: Client, root: Path, skills: str | None, agent: str | None) -> None:
        self.client, self.folder = client, Folder(root)
        self.lock = Lock.read(self.folder)
        self.lock.skills = (skills or self.lock.skills).removeprefix("./").rstrip("/")
        self.manifest = Manifest.fetch(client, agent, [each.id for each in self.lock.documents])

    @cached_property
    def git(self) -> Git | None:
        return Git.around(self.folder.root)

    @cached_property
    def layout(self) -> Layout:
        return self.look_again()

    def look_again(self) -> Layout:
        tree = WorkTree(self.folder, self.manifest.own_folders)
        self.layout = Layout(tree, self.manifest, self.lock)
        return self.layout

    def recall(self) -> None:
        """Take in what this branch last pulled and pushed."""
        if self.git is None:
            return
        live = {each.id for each in self.manifest.documents}
        listed = {
            each.id or each.path: each
            for each in self.lock.documents
            if each.id in live or not each.id
        }
        with suppress(FileNotFoundError, ValueError, TypeError):
            for each in (Tracked(**e) for e in json.loads(self._memory.read_bytes())):
                there = listed.get(each.id)
                listed[each.id or each.path] = replace(each, path=there.path) if there else each
        self.lock.documents = list(listed.values())

    def remember(self, *, places_too: bool = False) -> None:
        if self.git is None:
            self.lock.write(self.folder)
            return
        self._memory.parent.mkdir(exist_ok=True)
        self._memory.write_text(json.dumps([*map(asdict, self.lock.documents)]))
        written = Lock.read(self.folder)
        is_first = not (self.folder.root / locks.NAME).exists()
        if places_too and (is_first or self._places(written) != self._places(self.lock)):
            approved = [replace(e, proposal="", pushed={}) for e in self.lock.documents if e.id]
            replace(self.lock, documents=approved).write(self.folder)

    def keep(self, tracked: Tracked) -> None:
        if not any(each is tracked for each in self.lock.documents):
            self.lock.documents.append(tracked)

    def forget(self, tracked: Tracked) -> None:
        self.lock.documents = [each for each in self.lock.documents if each is not tracked]

    def proposal(self, tracked: Tracked) -> Proposal | None:
        # A colleague's proposal, in a lock file that was committed, is not ours to see.
        with suppress(NotFound):
            return self.client.proposal(tracked.proposal) if tracked.proposal else None
        return None

    def local(self, tracked: Tracked) -> Files:
        if self.folder.locate(tracked.path) == self.folder.locate(locks.NAME):
            raise MnemogateError(f"is the lock file. Pull {tracked.name}=ANOTHER-PATH.")
        self.layout.require_own_place(tracked)
        return self.layout.files(tracked)

    def is_someone_elses(self, tracked: Tracked) -> bool:
        """A missing file such as CLAUDE.local.md, which git leaves to each person."""
        is_personal = ".local." in tracked.path and not self.layout.tree.has(tracked.path)
        return bool(is_personal and self.git and self.git.ignores(tracked.path))

    def has_held(self, tracked: Tracked) -> bool:
        """Whether a document that is missing was ever here."""
        if self.is_someone_elses(tracked):
            return False
        return (
            self.git.has_held(tracked.path)
            if self.git and not tracked.version
            else bool(tracked.version)
        )

    def _places(self, lock: Lock) -> object:
        """What of a lock file the server could not tell."""
        layout = self.layout
        return (
            lock.skills,
            lock.named_only,
            {
                (each.id, each.path)
                for each in lock.documents
                if (document := layout.live.get(each.id))
                and (
                    lock.named_only
                    or document.kind not in ("rulebook", "skill", "file")
                    or each.path not in (layout.placed(document).path, *document.former_paths)
                )
            },
        )

    @cached_property
    def _memory(self) -> Path:
        assert self.git
        which = File(f"{self.folder.root}\0{self.git.branch()}".encode(errors="replace")).stamp
        return self.git.own_folder / "mnemogate" / f"{which[:16]}.json"
