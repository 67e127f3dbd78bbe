"""The lock file: where each document is, and what it was when it was pulled and pushed."""

import json
from dataclasses import asdict, dataclass, field

from mnemogate_client.errors import MnemogateError
from mnemogate_client.files.folder import File, Folder

NAME = "mnemogate.lock"
FORMAT = 1
DEFAULT_SKILLS = ".claude/skills"

#: For each file of a document, its stamp. A document that is one file has the one key "".
Stamps = dict[str, str]


@dataclass
class Tracked:
    name: str
    kind: str
    path: str
    #: Blank until it has been approved. The version is 0 until it has been pulled.
    id: str = ""
    version: int = 0
    encoding: str = "utf-8"
    files: Stamps = field(default_factory=dict)
    proposal: str = ""
    pushed: Stamps = field(default_factory=dict)

    def __post_init__(self) -> None:
        texts = [self.name, self.kind, self.path, self.id, self.encoding, self.proposal]
        texts += [*self.files.values(), *self.pushed.values()]
        if not (all(isinstance(each, str) for each in texts) and isinstance(self.version, int)):
            raise TypeError("A field has the wrong type.")

    def path_of(self, file: str) -> str:
        return f"{self.path}/{file}" if file else self.path


@dataclass
class Lock:
    skills: str = DEFAULT_SKILLS
    #: It follows only the documents that were named, and not all rulebooks and skills.
    named_only: bool = False
    documents: list[Tracked] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Folder) -> "Lock":
        return cls.parse(folder.read(NAME))

    @classmethod
    def parse(cls, file: File | None) -> "Lock":
        if file is None:
            return cls()
        try:
            found = json.loads(file.data)
            # JSON can spell half a surrogate pair, which could never be written back.
            json.dumps(found, ensure_ascii=False).encode()
            if found["format"] > FORMAT:
                raise MnemogateError(f"{NAME} is from a newer mnemogate-client. Upgrade this one.")
            documents = [Tracked(**each) for each in found["documents"]]
            return cls(str(found["skills"]), bool(found["named_only"]), documents)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise MnemogateError(
                f"{NAME} is damaged, perhaps by a merge. Restore it, or delete it and pull again."
            ) from None

    def write(self, folder: Folder) -> None:
        self.documents.sort(key=lambda each: each.path)
        text = json.dumps({"format": FORMAT} | asdict(self), indent=2, ensure_ascii=False)
        folder.write(NAME, File(f"{text}\n".encode()))
