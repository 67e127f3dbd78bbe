"""LoCoMo's conversations (Maharana et al.), and the measure of what a search found."""

import json
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

TOP = 10


class Turn(NamedTuple):
    subject: str
    id: str
    thread: str
    text: str
    #: If the corpus gives one. LoCoMo writes "1:56 pm on 8 May, 2023".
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


def _parse(conversation: dict[str, Any]) -> Conversation:
    subject = conversation["id"]
    return Conversation(
        [
            Turn(subject, each["id"], each["thread"], each["text"], each.get("date"))
            for each in conversation["turns"]
        ],
        [
            Question(subject, each["question"], each["evidence"])
            for each in conversation["questions"]
            if each["evidence"]
        ],
    )
