"""What a proposer sends, and how it becomes changes to entries."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from audit.digests import keyed_digest
from governance.proposals.models import Proposal
from memory import limits
from memory.clean_input import clean_text
from memory.documents.models import Document
from memory.documents.snapshots import snapshot
from memory.errors import Invalid
from memory.formats import changes as derive
from memory.formats.entries import Change, EntryData, Kind, Op
from memory.formats.paths import check_path
from memory.formats.skills import File
from memory.records.selectors import own_records
from memory.text.detectors import credentials
from memory.text.tokens import normalise_prose
from memory.workspaces.actors import Actor

_NAME = re.compile(rf"[a-z0-9-]{{1,{limits.NAME_CHARACTERS}}}")


class NoChange(Invalid):
    default_code = "no-change"


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A wanted change: exactly one of ``text``, ``files`` and ``operations``, and why."""

    rationale: str
    base_version: int | None = None
    text: str | None = None
    files: Mapping[str, File | None] | None = None
    operations: Sequence[Mapping[str, Any]] | None = None
    #: ``files`` is the whole skill, so files that it leaves out are removed.
    all_files: bool = False
    evidence: Sequence[str] = ()
    path: str = ""
    encoding: str = ""
    #: Where the document is now, if this moves it to ``path``.
    moved_from: str = ""

    @property
    def moves_to(self) -> str:
        return self.path if self.moved_from else ""


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name) or credentials.find(name):
        raise Invalid(
            "A document's name is made of lower-case letters, digits and hyphens, "
            f"{limits.NAME_CHARACTERS} at most."
        )
    return name


def check_evidence(actor: Actor, ids: Sequence[str]) -> list[str]:
    """Each id once. An agent cites its own records, in whatever state they are."""
    known = set(own_records(actor).filter(id__in=ids).values_list("id", flat=True))
    for at, each in enumerate(ids):
        if each not in known:
            raise Invalid(f"evidence[{at}] is not a record's id. Put words in the rationale.")
    return list(dict.fromkeys(ids))


def changes_in(draft: Draft, kind: Kind, document: Document | None) -> list[Change]:
    """The draft as changes to its base version, with credentials masked."""
    base = _base(draft, document)
    match draft.text, draft.files, draft.operations:
        case (str(), None, None) | (None, Mapping(), None) if kind is Kind.FILE:
            changes = derive.from_file(base, *_only_file(draft, document))
        case str(text), None, None:
            changes = derive.from_text(kind, base, clean_text(text, "The text"))
        case None, Mapping() as files, None:
            if kind is not Kind.SKILL:
                raise Invalid("Only a skill or a file has files. Send text or changes.")
            cleaned = {path: _clean_file(path, file) for path, file in files.items()}
            changes = derive.from_files(base, cleaned, complete=draft.all_files)
        case None, None, Sequence() as operations:
            changes = derive.from_operations(kind, base, [*map(_clean_operation, operations)])
        case _:
            raise Invalid("Send exactly one of text, files and changes.")
    if not (changes or draft.moved_from):
        raise NoChange("This changes nothing." if document else "A new document cannot be empty.")
    if kind is Kind.SETTING:
        changes = [*map(_masked_as_parsed, changes)]
    return [without_unused_text(change) for change in changes]


def fingerprint(proposal: Proposal, changes: Sequence[Change], moves_to: str = "") -> str:
    """The same for a proposal and its repeats: case, spacing and final punctuation aside."""
    is_prose = Kind(proposal.kind).is_markdown
    substantial = [change for change in changes if change.op is not Op.RESPACE]
    substantial.sort(key=_place_in_fingerprint)
    # Added entries get new ids each time, so they are known by their place in the list.
    places = {each.entry: f"#{n}" for n, each in enumerate(substantial) if each.op is Op.ADD}
    parts: list[str | bytes] = [proposal.proposer, proposal.purpose, proposal.kind]
    parts += [proposal.document_id or proposal.name]
    parts += [proposal.recipient_id or "", proposal.subject_id or ""]
    parts += filter(None, [proposal.pull_request_id, moves_to])
    for change in substantial or changes:
        parts += [change.op, *(places.get(each, each) for each in (change.entry, change.anchor))]
        if value := change.value:
            prose = is_prose or (proposal.kind != Kind.FILE and value.path.lower().endswith(".md"))
            text = normalise_prose(value.body) if prose and substantial else value.text
            parts += [value.path, value.blob or text, str(value.executable)]
    return keyed_digest(proposal.workspace.digest_key, *parts)


def _place_in_fingerprint(change: Change) -> tuple[str, str]:
    """The order in which changes were listed matters only for Markdown's adds and moves."""
    if change.value and change.value.path:
        return change.value.path, ""
    return "", "" if change.anchor else change.entry


def _base(draft: Draft, document: Document | None) -> Sequence[EntryData]:
    if document is None:
        if draft.base_version:
            raise Invalid("This document does not exist yet, so it has no base_version.")
        return ()
    if not draft.base_version:
        raise Invalid(f"{document} exists, so give base_version: the version that you read.")
    if draft.base_version > document.version:
        raise Invalid(f"base_version is past the newest of {document}, version {document.version}.")
    return snapshot(document, draft.base_version).entries


def _only_file(draft: Draft, document: Document | None) -> tuple[str, File | None]:
    """A file's name and content. What it is checked for depends on its path, so it needs one."""
    path = draft.path or (document.path if document else "")
    if not path:
        raise Invalid("A new file needs its path, such as .claude/settings.json.")
    name = check_path(path).rpartition("/")[2]
    files = {name: File(draft.text or "")} if draft.files is None else draft.files
    if list(files) != [name]:
        raise Invalid(f"This document is one file, so files has exactly one name: {name!r}.")
    return name, _clean_file(name, files[name])


def _clean_operation(operation: Mapping[str, Any]) -> Mapping[str, Any]:
    if "text" not in operation:
        return operation
    return {**operation, "text": clean_text(operation["text"], "A change's text")}


def _masked_as_parsed(change: Change) -> Change:
    """JSON's escapes can hide a credential until the setting has been parsed."""
    if change.value is None:
        return change
    if credentials.find(change.value.path):
        raise Invalid("A setting's key holds a credential, which is never stored.")
    return replace(change, value=replace(change.value, body=credentials.mask(change.value.body)))


def _clean_file(path: str, file: File | None) -> File | None:
    if clean_text(path, "A file's path") != path:
        raise Invalid("A file's path holds a credential, which is never stored.")
    if file is None:
        return None
    if file.blob is None:
        return replace(file, text=clean_text(file.text, path, limit=limits.FILE_BYTES))
    if credentials.find(file.blob.decode("latin-1")):
        raise Invalid(f"{path} holds a credential, which cannot be masked in a binary file.")
    return file


def without_unused_text(change: Change) -> Change:
    """A respace needs only the spacing, and a copy of the text would be one more to erase."""
    if change.op is Op.RESPACE and change.value:
        return replace(change, value=replace(change.value, body=""))
    return change
