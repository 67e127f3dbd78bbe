"""Pull, push and check. Each treats a document as a whole, and one's fault stops no other."""

import math
import os
import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from charset_normalizer import from_bytes

from mnemogate_client.api import DocumentKind, Draft
from mnemogate_client.clients import Client
from mnemogate_client.errors import (
    ApiError,
    MnemogateError,
    NotFound,
    StillWaiting,
    Unreachable,
)
from mnemogate_client.files import lock as locks
from mnemogate_client.files.folder import HAS_EXECUTABLE_BITS, File, Folder
from mnemogate_client.files.lock import Lock, Stamps, Tracked
from mnemogate_client.replies import Document, Export, Proposal

Files = dict[str, File]

_RULE_FILES = {"agents": "AGENTS.md", "claude": "CLAUDE.md"}
_CHECKING_SECONDS = 10


class Line(NamedTuple):
    path: str
    message: str
    ok: bool = True


def pull(
    client: Client, root: Path, names: Sequence[str] = (), *, skills: str | None = None
) -> list[Line]:
    """Write what is approved. A name can be ``NAME=PATH``. With none, all rulebooks and skills."""
    checkout = _Checkout(client, root, skills)
    if names and not checkout.lock.documents:
        checkout.lock.named_only = True
    wanted = [checkout.named(*each.split("=", 1)) for each in names] or checkout.approved()
    try:
        return _each(wanted, checkout.pull)
    finally:
        checkout.lock.write(checkout.folder)


def push(client: Client, root: Path, rationale: str, *, skills: str | None = None) -> list[Line]:
    """Propose local edits, and rule files and skills that are new."""
    checkout = _Checkout(client, root, skills)
    known = checkout.approved()
    try:
        return _each([*known, *checkout.new(known)], partial(checkout.push, rationale=rationale))
    finally:
        checkout.lock.write(checkout.folder)


def check(client: Client, root: Path, *, skills: str | None = None) -> list[Line]:
    """Compare the files with the server. The lock file says where they are, and proves nothing."""
    checkout = _Checkout(client, root, skills)
    known = checkout.approved()
    return _each([*known, *checkout.new(known)], checkout.check)


def _each(documents: Sequence[Tracked], act: Callable[[Tracked], Line | None]) -> list[Line]:
    lines = []
    for each in documents:
        try:
            line = act(each)
        except Unreachable:
            raise
        except MnemogateError as error:
            line = Line(each.path, str(error), ok=False)
        except OSError as error:
            line = Line(each.path, f"{error.strerror}: {error.filename}", ok=False)
        lines += [line] if line else []
    return lines


class _Checkout:
    def __init__(self, client: Client, root: Path, skills: str | None) -> None:
        self.client, self.folder = client, Folder(root)
        self.lock = Lock.read(self.folder)
        self.lock.skills = (skills or self.lock.skills).removeprefix("./").rstrip("/")
        self.live = {each.id: each for each in client.documents()}
        for each in self.lock.documents:
            if each.kind == "skill" and each.id and each.id not in self.live:
                # A stopped skill is not listed and has no files, but it may start again.
                with suppress(NotFound):
                    self.live[each.id] = client.document(each.id)
        self._places: dict[Path, Tracked] = {}

    def approved(self) -> list[Tracked]:
        """What the lock file has, and then what it has yet to get."""
        known = list(self.lock.documents)
        for each in self.live.values():
            is_wanted = each.kind in ("rulebook", "skill") and not self.lock.named_only
            if is_wanted and not any(self._document(other) is each for other in known):
                known.append(self._placed(each))
        return known

    def named(self, name: str, path: str = "") -> Tracked:
        document = self.client.document(name)
        document = self.live.setdefault(document.id, document)
        path = path.removeprefix("./").rstrip("/")
        known = next((e for e in self.lock.documents if self._document(e) is document), None)
        if known and path and path != known.path:
            if self._local(known):
                raise MnemogateError(f"{name} is at {known.path}. Move or delete that first.")
            known.path = path
        return known or self._placed(document, path)

    def new(self, known: Sequence[Tracked]) -> Iterator[Tracked]:
        """Rule files and skills that an agent would read, and that are no document."""
        found = [Tracked(name, "rulebook", path) for name, path in _RULE_FILES.items()]
        for name in self.folder.names_in(self.lock.skills):
            path = f"{self.lock.skills}/{name}"
            if any((self.folder.root / path / main).exists() for main in ("SKILL.md", "skill.md")):
                slug = "-".join(re.findall("[a-z0-9]+", name.lower()))
                found.append(Tracked(slug, "skill", path))
        # CLAUDE.md is often a link to AGENTS.md.
        taken = {os.path.realpath(self.folder.root / each.path) for each in known}
        for each in sorted(found, key=lambda each: (self.folder.root / each.path).is_symlink()):
            real = os.path.realpath(self.folder.root / each.path)
            if real not in taken and Path(real).exists():
                taken.add(real)
                yield each

    def pull(self, tracked: Tracked) -> Line | None:
        document, local = self._document(tracked), self._local(tracked)
        if document is None and not tracked.id:
            return self._unapproved(tracked, local)
        export = self.client.export(document.id) if document else Export(0, "", [])
        approved = _files_in(export, tracked)
        local = _as_on_this_system(local, approved)
        mine, theirs = _stamps(local), _stamps(approved)
        # Of a document that is wholly absent, nothing can be lost.
        before = tracked.files if local else {}
        # What was pushed and applied is on the server, whatever it was merged with.
        if (proposal := self._proposal(tracked)) and proposal.status == "applied" and local:
            before = tracked.pushed
        edited, moved = _differing(mine, before), _differing(theirs, before)
        unlike = _differing(mine, theirs)
        if document is None and mine != before:
            raise MnemogateError("was retired, and has local edits. Delete it when you are done.")
        if clashes := edited & moved & unlike:
            raise MnemogateError(
                f"left as it is: {_listed(tracked, clashes)} has local edits that are not "
                "approved. Push them, or move the file away and pull again."
            )
        changing = sorted(moved & unlike, key=lambda name: name in approved)
        for name in changing:
            self._require_room(tracked, name, local)
        for name in changing:
            if name in approved:
                self.folder.write(tracked.path_of(name), approved[name])
            else:
                self.folder.remove(tracked.path_of(name))

        if document is None:
            self.lock.documents.remove(tracked)
            return Line(tracked.path, "removed: it is no longer an approved document")
        tracked.id, tracked.version, tracked.files = document.id, export.version, theirs
        tracked.encoding = export.encoding
        if proposal is None or not proposal.is_open:
            tracked.proposal, tracked.pushed = "", {}
        self._keep(tracked)
        message = f"{'pulled' if changing else 'at'} version {export.version}"
        if tracked.kind == "skill" and not approved:
            message = "is stopped, so none of its files is approved"
        if kept := unlike - moved:
            message += f", with local edits in {_listed(tracked, kept)}"
        return Line(tracked.path, message + (f" ({_status(proposal)})" if proposal else ""))

    def push(self, tracked: Tracked, rationale: str) -> Line | None:
        document, local = self._document(tracked), self._local(tracked)
        mine, earlier = _stamps(local), self._proposal(tracked)
        if not local or mine == tracked.files:
            if earlier and earlier.is_open:
                return Line(tracked.path, f"has no edits, but {_status(earlier)}")
            return None
        if earlier and mine == tracked.pushed and earlier.status not in ("withdrawn", "expired"):
            return _outcome(tracked, earlier)
        if document and mine == _stamps(_files_in(self.client.export(document.id), tracked)):
            return None
        if tracked.id and document is None:
            raise MnemogateError("is no longer an approved document, so it takes no edits.")
        if document and (not tracked.version or (earlier and earlier.status == "applied")):
            raise MnemogateError(
                "was not pushed, as the approved version may hold changes that it would undo. "
                "Pull first; if that refuses, move it away, pull, and make the edits again."
            )

        draft = Draft(rationale=rationale, base_version=tracked.version or None)
        if tracked.kind == "skill":
            draft["files"] = _changed_files(tracked, local)
        else:
            draft["text"] = _decoded(local[""].data, tracked)
        try:
            if earlier and earlier.is_open:
                proposal = self.client.revise(earlier.id, **draft)
            elif document:
                proposal = self.client.propose(document.id, **draft)
            else:
                kind: DocumentKind = "skill" if tracked.kind == "skill" else "rulebook"
                proposal = self.client.propose(tracked.name, kind=kind, **draft)
        except ApiError as error:
            if error.code != "no-change" or not document:
                raise
            raise MnemogateError(
                "differs only in its encoding, which push cannot propose. "
                "Delete it and pull, or import it in Mnemogate."
            ) from None
        tracked.proposal, tracked.pushed = proposal.id, mine
        self._keep(tracked)
        with suppress(StillWaiting):
            proposal = self.client.wait(proposal.id, until="checked", timeout=_CHECKING_SECONDS)
        return _outcome(tracked, proposal)

    def check(self, tracked: Tracked) -> Line | None:
        document, local = self._document(tracked), self._local(tracked)
        if document is None:
            return Line(tracked.path, "is not an approved document", ok=False) if local else None
        export = self.client.export(document.id)
        approved = _files_in(export, tracked)
        local = _as_on_this_system(local, approved)
        faults = [
            f"{tracked.path_of(name)} {_difference(local.get(name), approved.get(name))}"
            for name in sorted(_differing(_stamps(local), _stamps(approved)))
        ]
        if faults:
            return Line(
                tracked.path, f"is not version {export.version}: {'; '.join(faults)}", False
            )
        return Line(tracked.path, f"is version {export.version}")

    def _document(self, tracked: Tracked) -> Document | None:
        if tracked.id:
            return self.live.get(tracked.id)
        alike = (e for e in self.live.values() if (e.name, e.kind) == (tracked.name, tracked.kind))
        return next(alike, None)

    def _placed(self, document: Document, path: str = "") -> Tracked:
        if document.kind == "skill":
            usual = f"{self.lock.skills}/{document.path or document.name}"
        else:
            suffix = ".json" if document.kind == "setting" else ".md"
            usual = document.path or _RULE_FILES.get(document.name, document.name + suffix)
        return Tracked(document.name, document.kind, path or usual, document.id)

    def _local(self, tracked: Tracked) -> Files:
        self._claim_place(tracked)
        if tracked.kind != "skill":
            file = self.folder.read(tracked.path)
            return {"": File(file.data)} if file else {}
        found = {}
        # An approved file can have a name that is otherwise passed over.
        for name in {*self.folder.files_in(tracked.path), *tracked.files, *tracked.pushed}:
            if file := self.folder.read(tracked.path_of(name)):
                was_executable = tracked.files.get(name, "").endswith("+x")
                found[name] = file if HAS_EXECUTABLE_BITS else File(file.data, was_executable)
        return found

    def _claim_place(self, tracked: Tracked) -> None:
        real = self.folder.locate(tracked.path)
        if real == self.folder.locate(locks.NAME):
            raise MnemogateError(f"is the lock file. Pull {tracked.name}=ANOTHER-PATH.")
        for place, other in self._places.items():
            overlaps = real.is_relative_to(place) or place.is_relative_to(real)
            if overlaps and other is not tracked:
                raise MnemogateError(
                    f"is taken by {other.name}. Pull {tracked.name}=ANOTHER-PATH instead."
                )
        self._places[real] = tracked

    def _require_room(self, tracked: Tracked, name: str, local: Files) -> None:
        path = tracked.path_of(name)
        real = self.folder.locate(path)
        if name not in local and real.is_file():
            raise MnemogateError(f"left as it is: {path} is in the way. Move it, and pull again.")

    def _proposal(self, tracked: Tracked) -> Proposal | None:
        # A colleague's proposal, in a lock file that was committed, is not ours to see.
        with suppress(NotFound):
            return self.client.proposal(tracked.proposal) if tracked.proposal else None
        return None

    def _unapproved(self, tracked: Tracked, local: Files) -> Line | None:
        proposal = self._proposal(tracked)
        if not local and not (proposal and proposal.is_open):
            self.lock.documents.remove(tracked)
            return None
        return Line(tracked.path, _status(proposal) if proposal else "is not an approved document")

    def _keep(self, tracked: Tracked) -> None:
        if not any(each is tracked for each in self.lock.documents):
            self.lock.documents.append(tracked)


def _files_in(export: Export, tracked: Tracked) -> Files:
    if tracked.kind != "skill":
        return {"": File(export.files[0].data)} if export.files else {}
    return {each.path: File(each.data, each.executable) for each in export.files}


def _as_on_this_system(local: Files, approved: Files) -> Files:
    """Where files have no executable bit, one with the approved bytes is the approved file."""
    if HAS_EXECUTABLE_BITS:
        return local
    same = {n: file for n, file in approved.items() if n in local and local[n].data == file.data}
    return local | same


def _stamps(files: Files) -> Stamps:
    return {name: files[name].stamp for name in sorted(files)}


def _differing(one: Stamps, other: Stamps) -> set[str]:
    return {name for name, _ in one.items() ^ other.items()}


def _listed(tracked: Tracked, names: set[str]) -> str:
    return ", ".join(map(tracked.path_of, sorted(names)))


def _changed_files(tracked: Tracked, local: Files) -> Mapping[str, Any]:
    """As bytes, so that the server reads each file's encoding as it does in an import."""
    changed = sorted(_differing(_stamps(local), tracked.files))
    sent = {
        name: {"base64": b64encode(file.data).decode(), "executable": file.executable}
        for name, file in local.items()
        if name in changed
    }
    return dict.fromkeys(changed) | sent


def _decoded(data: bytes, tracked: Tracked) -> str:
    """By its byte order mark; else as UTF-8, or as it was approved. Nothing is guessed."""
    # The library takes utf_16 and utf_32 only with a mark.
    allowed = ["utf_8", "utf_16", "utf_32", tracked.encoding]
    matches = from_bytes(data, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False)
    for match in sorted(matches, key=lambda each: (not each.bom, each.encoding != "utf_8")):
        if "\0" not in str(match):
            return str(match)
    raise MnemogateError("is not plain text in UTF-8. Save it as that, or import it in Mnemogate.")


def _difference(local: File | None, approved: File | None) -> str:
    if local is None or approved is None:
        return "is missing" if approved else "was never approved"
    if local.data == approved.data:
        return f"should {'' if approved.executable else 'not '}be executable"
    if local.data.replace(b"\r\n", b"\n") == approved.data.replace(b"\r\n", b"\n"):
        return "has other line ends (mark it -text in .gitattributes)"
    return "differs"


def _status(proposal: Proposal) -> str:
    return " ".join([f"proposal {proposal.id} is {proposal.status}.", *proposal.reasons])


def _outcome(tracked: Tracked, proposal: Proposal) -> Line:
    return Line(
        tracked.path, _status(proposal), proposal.is_waiting or proposal.status == "applied"
    )
