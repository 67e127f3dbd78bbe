"""LoCoMo's conversations (Maharana et al.), and the measure of what a search found."""

import json
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from dateutil.parser import parse

TOP = 10


class Turn(NamedTuple):
    subject: str
    id: str
    thread: str
    text: str
    #: In ISO 8601, if the corpus gives one.
    date: str | None = None


class Question(NamedTuple):
    subject: str
    text: str
    evidence: list[str]

    def recall(self, found: Collection[str]) -> float:
        """The share of its evidence turns that were found."""
        return len(set(self.evidence) & set(found)) / len(set(self.evidence))


class Conversation(NamedTuple):
    turns: list[Turn]
    questions: list[Question]


def load() -> list[Conversation]:
    """Every conversation in the folder; none if there is no corpus."""
    corpus = os.environ.get("MNEMOGATE_CORPUS")
    files = sorted(Path(corpus, "locomo").glob("*.json")) if corpus else []
    return [_parse(each) for file in files for each in json.loads(file.read_bytes())]


def _date_of(turn: dict[str, Any]) -> str | None:
    """LoCoMo writes "1:56 pm on 8 May, 2023"."""
    return parse(turn["date"]).isoformat() if turn.get("date") else None


def _parse(conversation: dict[str, Any]) -> Conversation:
    subject = conversation["id"]
    return Conversation(
        [
            Turn(subject, each["id"], each["thread"], each["text"], _date_of(each))
            for each in conversation["turns"]
        ],
        [
            Question(subject, each["question"], each["evidence"])
            for each in conversation["questions"]
            if each["evidence"]
        ],
    )
