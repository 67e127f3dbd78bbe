"""The words by which a record is found."""

from typing import Any, Protocol

from memory.text.passages import passages
from memory.text.speakers import LABEL_CHARACTERS
from memory.text.terms import stored_terms


class Worded(Protocol):
    """A record, or a row that stands for one in a migration."""

    text: str
    key: str
    head: str
    predicate: str
    tail: str
    kind: str
    metadata: Any


def stated_speaker(record: Worded) -> str:
    speaker = record.metadata.get("speaker") if record.kind == "episode" else None
    return speaker[:LABEL_CHARACTERS] if isinstance(speaker, str) else ""


def searchable_text(record: Worded) -> str:
    return _labels(record) + record.text


def searchable_passages(record: Worded) -> list[str]:
    labels = _labels(record)
    return [labels + record.text[span] for span in passages(record.text)]


def terms_for(record: Worded) -> bytes:
    return stored_terms(searchable_passages(record))


def _labels(record: Worded) -> str:
    """A fact's value is often a bare word, which its key gives a meaning."""
    names = record.key, record.head, record.predicate, record.tail, stated_speaker(record)
    labels = " ".join(filter(None, names))
    return f"{labels.replace('_', ' ')}: " if labels else ""
