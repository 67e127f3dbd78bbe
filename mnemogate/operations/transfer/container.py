"""The file: a ZIP of each table as JSON lines, some other files, and a manifest of them all."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from pydantic import AwareDatetime, BaseModel, Field

from memory.errors import Invalid
from mnemogate.operations.backups.container import DAMAGE, MANIFEST, readable

Row = dict[str, Any]

KIND = "mnemogate-workspace"
VERSION = 1
LEDGER = "ledger.jsonl"
NEWER = "This file is from a newer release. Upgrade first."


class Part(BaseModel):
    sha256: str
    #: Only for JSON lines.
    rows: int | None = None


class Manifest(BaseModel):
    format: str = f"{KIND}/{VERSION}"
    release: str
    made_at: AwareDatetime
    workspace: str = Field(pattern=r"^wsp_\w+$")
    #: It verifies the checkpoint of the audit log.
    verifier_key: str
    migrations: list[tuple[str, str]]
    parts: dict[str, Part]


def part_for(label: str) -> str:
    return f"tables/{label}.jsonl"


class Writer:
    def __init__(self, zipped: ZipFile) -> None:
        self._zipped = zipped
        self.parts: dict[str, Part] = {}

    def add(self, name: str, chunks: Iterable[bytes]) -> int:
        digest, count = hashlib.sha256(), 0
        with self._zipped.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                member.write(chunk)
                digest.update(chunk)
                count += 1
        self.parts[name] = Part(sha256=digest.hexdigest())
        return count

    def add_rows(self, name: str, rows: Iterable[Row]) -> None:
        count = self.add(name, (json.dumps(row).encode() + b"\n" for row in rows))
        self.parts[name].rows = count

    def finish(self, manifest: Manifest) -> None:
        self._zipped.writestr(MANIFEST, manifest.model_dump_json(indent=1, exclude_none=True))


@dataclass(frozen=True)
class Reader:
    zipped: ZipFile
    manifest: Manifest

    @property
    def labels(self) -> list[str]:
        tables = (name for name in self.manifest.parts if name.startswith("tables/"))
        return [name.removeprefix("tables/").removesuffix(".jsonl") for name in tables]

    def rows(self, name: str) -> Iterator[Row]:
        with self.zipped.open(name) as member:
            yield from map(json.loads, member)


@contextmanager
def opened(path: Path) -> Iterator[Reader]:
    """A file that has been read to its last byte, and found to be what its manifest says."""
    with readable(path) as file:
        try:
            zipped = ZipFile(file)
            manifest = _manifest(zipped)
            is_whole = zipped.namelist() == [*manifest.parts, MANIFEST] and all(
                _is_as_stated(zipped, name, part) for name, part in manifest.parts.items()
            )
        except (*DAMAGE, TypeError):
            is_whole = False
        if not is_whole:
            raise Invalid(f"{path} is not an exported workspace, or is damaged.")
        yield Reader(zipped, manifest)


def _manifest(zipped: ZipFile) -> Manifest:
    stated = json.loads(zipped.read(MANIFEST))
    kind, version = str(stated["format"]).split("/")
    if kind == "mnemogate-backup":
        raise Invalid("This is a backup of a whole installation, for `mnemogate restore`.")
    if kind != KIND:
        raise ValueError(kind)
    if int(version) > VERSION:
        raise Invalid(NEWER)
    return Manifest.model_validate(stated)


def _is_as_stated(zipped: ZipFile, name: str, part: Part) -> bool:
    digest, lines = hashlib.sha256(), 0
    with zipped.open(name) as member:
        while chunk := member.read(2**20):
            digest.update(chunk)
            lines += chunk.count(b"\n")
    return digest.hexdigest() == part.sha256 and part.rows in (None, lines)
