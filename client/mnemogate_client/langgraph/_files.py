"""Approved documents as files, for deepagents, whose keys are paths such as ``/AGENTS.md``."""

import re
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mnemogate_client.api import DocumentKind
from mnemogate_client.errors import MnemogateError
from mnemogate_client.replies import Document

MAIN_FILE = "SKILL.md"
_IN_CAPITALS = ("agents", "claude", "gemini", "memory", "readme", "soul")
_PLAIN_PATH = re.compile(r"(/[A-Za-z0-9][A-Za-z0-9 ._-]*)+")
#: deepagents puts conversations and tools' results there, and those are nobody's rules.
_OFFLOADED = ("/conversation_history/", "/large_tool_results/")


class Place(NamedTuple):
    kind: DocumentKind
    name: str
    #: Within a skill.
    file: str = ""


class Tree:
    """What a gated namespace of one kind holds. One of rulebooks has the skills in ``/skills``."""

    def __init__(self, kind: DocumentKind, documents: Sequence[Document]) -> None:
        self._kind = kind
        self._skills = {"skill": "/", "rulebook": "/skills/"}.get(kind)
        self._suffix = ".json" if kind == "setting" else ".md"
        self._documents = {each.name: each for each in documents if each.is_offered}
        self._places: dict[str, Place] = {}
        for each in self._documents.values():
            if each.kind == "skill" and self._skills:
                for file in each.files:
                    place = Place("skill", each.name, file)
                    self._places[f"{self._skills}{each.name}/{file}"] = place
            elif each.kind == kind:
                # Two can have been imported from one path.
                paths = [f"/{each.path}"] if each.path else []
                paths += [self._path_for(each.name), f"/{each.id}{self._suffix}"]
                self._places[next(e for e in paths if e not in self._places)] = Place(
                    kind, each.name
                )

    def paths(self) -> list[str]:
        return sorted(self._places)

    def document(self, place: Place) -> Document | None:
        found = self._documents.get(place.name)
        return found if found and found.kind == place.kind else None

    def value(self, path: str) -> dict[str, Any] | None:
        try:
            place = self.place(path)
        except MnemogateError:
            return None
        if (document := self.document(place)) is None:
            return None
        content = document.files.get(place.file) if place.file else document.text
        if isinstance(content, bytes):
            return {"content": b64encode(content).decode(), "encoding": "base64"}
        return None if content is None else {"content": content, "encoding": "utf-8"}

    def place(self, path: str) -> Place:
        """Where a file is, or would go."""
        if path in self._places:
            return self._places[path]
        if path.startswith(_OFFLOADED):
            raise MnemogateError(
                "That is no rule. Route only rules and skills to a gated namespace."
            )
        if self._skills and path.startswith(self._skills):
            name, _, file = path.removeprefix(self._skills).partition("/")
            if file:
                return Place("skill", name, file)
        elif path.endswith(self._suffix) and _PLAIN_PATH.fullmatch(path):
            parts = path.removesuffix(self._suffix).lower().split("/")[1:]
            name = "--".join("-".join(re.findall("[a-z0-9]+", each)) for each in parts)
            return Place(self._kind, name)
        forms = [f"NAME{self._suffix}, in plain letters and digits"] * (self._kind != "skill")
        forms += [f"{self._skills}NAME/{MAIN_FILE}, or a file beside that"] * bool(self._skills)
        raise MnemogateError(f"A file here is {'; or '.join(forms)}.")

    def _path_for(self, name: str) -> str:
        *folders, last = name.split("--")
        return (
            "/".join(["", *folders, last.upper() if last in _IN_CAPITALS else last]) + self._suffix
        )


def is_path(key: str) -> bool:
    return key.startswith("/")


def content_of(value: Mapping[str, Any]) -> str | bytes:
    if not isinstance(content := value.get("content"), str):
        raise ValueError("The value of a file has its text under 'content'.")
    return b64decode(content) if value.get("encoding") == "base64" else content
