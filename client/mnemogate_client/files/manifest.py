"""What the server says of a checkout: which paths steer an agent, and what is approved there."""

import re
from base64 import b64encode
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from mnemogate_client.clients import Client
from mnemogate_client.files.folder import File
from mnemogate_client.files.lock import Stamps
from mnemogate_client.replies import parse

Files = dict[str, File]


@dataclass(frozen=True)
class Place:
    pattern: str
    kind: str
    includes: bool


@dataclass(frozen=True)
class Approved:
    id: str
    name: str
    kind: str
    version: int
    #: Where it came from. A skill's may be a bare name.
    path: str
    files: Stamps
    former_paths: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Recognised:
    """Bytes that were approved at some time. ``barred``: part of them has been revoked since."""

    document: str
    version: int | None
    barred: bool


@dataclass(frozen=True)
class Manifest:
    agent: str
    places: list[Place]
    exempt: list[str]
    include: str
    prose_suffixes: list[str]
    #: Those of the tools' folders in which every file is meant for an agent.
    own_folders: list[str]
    tool_folders: list[str]
    documents: list[Approved]
    #: Those that the agent no longer has, as they last were.
    former: list[Approved]

    @classmethod
    def fetch(cls, client: Client, agent: str | None, holding: Sequence[str]) -> "Manifest":
        return parse(cls, client.request("checkout", {"agent": agent, "holding": holding}))

    @cached_property
    def any_place(self) -> re.Pattern[str]:
        return re.compile("|".join(each.pattern for each in self.places))

    def steers(self, path: str) -> bool:
        return bool(self.any_place.search(path)) and not self.is_exempt(path)

    def place_of(self, path: str) -> Place:
        return next(each for each in self.places if re.search(each.pattern, path))

    def is_exempt(self, path: str) -> bool:
        """The first place is that of the file which lists the exemptions."""
        is_listed = any(re.search(each, path) for each in self.exempt)
        return is_listed and not re.search(self.places[0].pattern, path)

    def is_in_own_folder(self, path: str) -> bool:
        return any(name in self.own_folders for name in path.split("/"))

    def recognise(self, client: Client, document: str, stamps: Stamps) -> Recognised | None:
        asked = {"agent": self.agent, "documents": {document: stamps}}
        found = client.request("checkout/versions", asked)["results"]
        return parse(Recognised, found[0]) if found else None


def download(client: Client, document: Approved) -> tuple[int, Files]:
    """The live version's number, and its files."""
    export, is_skill = client.export(document.id), document.kind == "skill"
    files = {e.path if is_skill else "": File(e.data, e.executable) for e in export.files}
    return export.version, files


def stamps_of(files: Files) -> Stamps:
    return {name: files[name].stamp for name in sorted(files)}


def differing(one: Stamps, other: Stamps) -> set[str]:
    return {name for name, _ in one.items() ^ other.items()}


def uploads(files: Files, names: Collection[str]) -> Mapping[str, Any]:
    """As bytes, so that the server reads each file's encoding as it does in an import."""
    return dict.fromkeys(sorted(names)) | {
        name: {"base64": b64encode(file.data).decode(), "executable": file.executable}
        for name, file in files.items()
        if name in names
    }
