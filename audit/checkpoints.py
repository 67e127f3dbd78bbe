"""Checkpoints (c2sp.org/tlog-checkpoint): a log's size and root at one moment. No Django."""

import re
from base64 import b64encode
from dataclasses import dataclass
from typing import Self

from audit import notes
from audit.errors import Invalid

_TEXT = re.compile(r"(\S+)/([1-9][0-9]{0,8})\n(0|[1-9][0-9]{0,17})\n(\S{44})\n")


@dataclass(frozen=True)
class LogCheckpoint:
    """A restore forks the log, so each epoch has an origin of its own: ``name/epoch``."""

    name: str
    epoch: int
    size: int
    root: bytes

    @property
    def text(self) -> str:
        return f"{self.name}/{self.epoch}\n{self.size}\n{b64encode(self.root).decode()}\n"

    @classmethod
    def open(cls, note: str, verifier: str) -> Self:
        """The checkpoint in a note, if this key signed it for its own log."""
        found = cls.unverified(notes.open_note(note, verifier))
        if found.name != notes.parse_key(verifier)[0]:
            raise Invalid("The checkpoint is another log's.")
        return found

    @classmethod
    def unverified(cls, note: str) -> Self:
        parts = _TEXT.match(note)
        if parts is None:
            raise Invalid("This is not a checkpoint.")
        return cls(parts[1], int(parts[2]), int(parts[3]), notes.decode(parts[4]))
