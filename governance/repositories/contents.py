"""A document as the files of a checkout, whatever its kind."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from posixpath import basename
from typing import NamedTuple, Self

from governance.proposals.drafts import Draft
from memory.errors import Invalid
from memory.formats.encodings import UTF_8, assumption, decode, refuse_other_formats
from memory.formats.entries import EntryData, Kind
from memory.formats.export_files import files_of
from memory.formats.merge import render
from memory.formats.skills import File, files_in
from memory.formats.three_way import merge_lines

#: The name of the only file of a document that is no skill.
ONLY = ""


class Upload(NamedTuple):
    data: bytes
    executable: bool


#: Some of a document's files, by name. None stands for one that is not there.
Uploads = Mapping[str, Upload | None]
#: For each file, the SHA-256 of its bytes, and "+x" if it is executable.
Stamps = dict[str, str]


@dataclass(frozen=True)
class Contents:
    kind: Kind
    path: str
    #: Empty if the document is not there at all.
    files: Mapping[str, File]

    @classmethod
    def of(cls, kind: Kind, path: str, entries: Sequence[EntryData], encoding: str) -> Self:
        if kind is Kind.SKILL:
            return cls(kind, path, files_in(entries))
        if kind is Kind.FILE:
            return cls(kind, path, dict(zip([ONLY], files_in(entries).values(), strict=False)))
        return cls(kind, path, {ONLY: File(render(kind, entries), None, encoding or UTF_8, False)})

    def overlaid(self, uploads: Uploads) -> Self:
        """With these files in the place of its own."""
        if self.kind is not Kind.SKILL and uploads.keys() - {ONLY}:
            raise Invalid('Only a skill has several files. Give any other\'s file the name "".')
        read = {name: each and self._read(name, each) for name, each in uploads.items()}
        return replace(self, files={n: f for n, f in {**self.files, **read}.items() if f})

    def with_edits(self, base: "Contents", edited: "Contents") -> Self:
        """With the changes that lead from ``base`` to ``edited``, which win where it differs."""
        files = {
            name: _merged(base.files.get(name), self.files.get(name), edited.files.get(name))
            for name in sorted({*self.files, *edited.files})
        }
        path = self.path if base.path == edited.path else edited.path
        return replace(self, path=path, files={n: file for n, file in files.items() if file})

    @cached_property
    def lines(self) -> list[str]:
        """All that it is, as one list, so that two can be compared by edit distance."""
        lines = [self.path] if self.files else []
        for name, file in sorted(self.files.items()):
            digest = hashlib.sha256(file.blob).hexdigest() if file.blob is not None else ""
            lines.append(f"{name}\0\0{file.encoding} {file.executable} {digest}")
            lines += (f"{name}\0{line}" for line in file.text.split("\n"))
        return lines

    def as_draft(self, rationale: str, base_version: int | None) -> Draft:
        draft = Draft(rationale=rationale, base_version=base_version, all_files=True)
        if self.kind is Kind.SKILL:
            return replace(draft, files=self.files)
        if self.kind is Kind.FILE:
            return replace(draft, files={basename(self.path): self.files[ONLY]})
        return replace(draft, text=self.files[ONLY].text, encoding=self.encoding)

    @property
    def encoding(self) -> str:
        """Of a document whose entries have none of their own."""
        is_text = self.files and self.kind not in (Kind.SKILL, Kind.FILE)
        return (self.files[ONLY].encoding or UTF_8) if is_text else ""

    def _read(self, name: str, upload: Upload) -> File:
        where = f"{self.path}/{name}" if name else self.path
        if self.kind in (Kind.SKILL, Kind.FILE):
            file = File.from_bytes(upload.data, where, upload.executable)
            return replace(file, encoding=file.encoding or UTF_8)
        refuse_other_formats(upload.data, where)
        text, encoding = decode(upload.data, where)
        if assumption(encoding, where) and encoding != self.encoding:
            raise Invalid(
                f"{where} is not plain text in UTF-8. Save it as that, or import it in Mnemogate."
            )
        return File(text, None, encoding, False)


def stamps_of(kind: Kind, entries: Sequence[EntryData], encoding: str) -> Stamps:
    """The client stamps its files in the same way."""
    return {
        each.path if kind is Kind.SKILL else ONLY: hashlib.sha256(each.data).hexdigest()
        + ("+x" if each.executable else "")
        for each in files_of(kind, entries, path=ONLY, encoding=encoding).files
    }


def _merged(base: File | None, ours: File | None, theirs: File | None) -> File | None:
    if base == theirs:
        return ours
    if not (base and ours and theirs) or any(e.blob is not None for e in (base, ours, theirs)):
        return theirs
    return File(
        merge_lines(base.text, ours.text, theirs.text).text,
        encoding=(ours if base.encoding == theirs.encoding else theirs).encoding,
        executable=(ours if base.executable == theirs.executable else theirs).executable,
    )
