"""What each client asked, and what it was told."""

import json
import re
from dataclasses import dataclass, field
from enum import StrEnum
from random import Random
from string import ascii_lowercase

from tests.support.team import Json

#: A word that is made for one text, and so can be followed through replies, tables and files.
MARKER = re.compile(r"zq[a-z]{10}x")


def new_marker(random: Random) -> str:
    return f"zq{''.join(random.choices(ascii_lowercase, k=10))}x"


def markers_in(value: object) -> set[str]:
    return set(MARKER.findall(value if isinstance(value, str) else json.dumps(value)))


class Told(StrEnum):
    ACKNOWLEDGED = "acknowledged"
    REFUSED = "refused"
    #: The connection broke or the server failed, so it may have happened or not.
    UNKNOWN = "unknown"


@dataclass
class Call:
    """One request, with all of its retries. The times are those of ``time.monotonic``."""

    action: str
    caller: str
    path: str
    body: Json | None
    #: Its Idempotency-Key. Reads have none.
    key: str = ""
    #: Each of these must end up in one row, or all of them in none.
    markers: tuple[str, ...] = ()
    #: The marker of the rule that a reviewer had in view, by proposal or entry.
    seen: dict[str, str] = field(default_factory=dict)
    subject: str | None = None
    #: An acknowledged call that this one sends again, with the same key.
    replays: "Call | None" = None

    told: Told = Told.UNKNOWN
    reply: Json = field(default_factory=dict)
    #: How many of its attempts may have reached a server without getting an answer.
    failures: int = 0
    began: float = 0
    ended: float = 0


@dataclass
class Journal:
    calls: list[Call] = field(default_factory=list)
    #: The marker of each subject's name, by the subject's id.
    names: dict[str, str] = field(default_factory=dict)
    #: Each agent's rulebook as it was before the faults, by the agent's id.
    rulebooks: dict[str, Json] = field(default_factory=dict)
    #: Running counts, by which the faults are paced.
    writes: int = 0
    server_errors: int = 0

    def acknowledged(self, *actions: str) -> list[Call]:
        return [each for each in self.sent(*actions) if each.told is Told.ACKNOWLEDGED]

    def possible(self, *actions: str) -> list[Call]:
        return [each for each in self.sent(*actions) if each.told is not Told.REFUSED]

    def sent(self, *actions: str) -> list[Call]:
        return [each for each in self.calls if each.action in actions and not each.replays]
