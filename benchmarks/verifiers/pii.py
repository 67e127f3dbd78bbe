"""Personal data in labelled texts. A finding is right if it overlaps a label of its kind."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from memory.text.detectors import personal_data, streets
from memory.text.spans import Span

#: Our label, the corpus's and Presidio's, and the least recall.
_KINDS = (
    ("email", "EMAIL_ADDRESS", 0.95),
    ("card", "CREDIT_CARD", 0.95),
    ("iban", "IBAN_CODE", 0.95),
    ("ssn", "US_SSN", 0.95),
    ("ip-address", "IP_ADDRESS", 0.95),
    ("phone", "PHONE_NUMBER", 0.8),
    ("street-address", "STREET_ADDRESS", None),
)
_PRECISION = 0.9


def measure(corpus: Path) -> Iterator[Figure]:
    samples = [
        sample
        for path in sorted((corpus / "pii").glob("*.json"))
        for sample in json.loads(path.read_text(encoding="utf-8"))
    ]
    texts = [sample["full_text"] for sample in samples]
    truth = [
        [Span(at["start_position"], at["end_position"], at["entity_type"]) for at in each["spans"]]
        for each in samples
    ]
    ours = [personal_data.find(text) + streets.find(text) for text in texts]
    theirs = _presidio(texts)
    for label, kind, recall in _KINDS:
        labelled, found, peer = _only(kind, truth), _only(label, ours), _only(kind, theirs)
        for what, own, peers, target in (
            ("recall", _met(labelled, found), _met(labelled, peer), recall),
            ("precision", _met(found, labelled), _met(peer, labelled), recall and _PRECISION),
        ):
            shown = "{}/{}".format(*own) + (", Presidio {}/{}".format(*peers) if theirs else "")
            yield Figure(f"{label}: {what}", own[0] / max(own[1], 1), shown, at_least=target)


def _only(label: str, spans: list[list[Span]]) -> list[list[Span]]:
    return [[span for span in each if span.label == label] for each in spans]


def _met(these: list[list[Span]], those: list[list[Span]]) -> tuple[int, int]:
    """How many of these overlap one of those in the same text, and how many there are."""
    met = sum(
        any(one.start < other.end and other.start < one.end for other in others)
        for ones, others in zip(these, those, strict=False)
        for one in ones
    )
    return met, sum(map(len, these))


def _presidio(texts: list[str]) -> list[list[Span]]:
    if not (python := os.environ.get("MNEMOGATE_PRESIDIO_PYTHON")):
        print("  Without Presidio: MNEMOGATE_PRESIDIO_PYTHON is not set.")
        return []
    command = [python, "-I", str(Path(__file__).with_name("presidio_peer.py"))]
    reply = subprocess.check_output(command, input=json.dumps(texts), text=True)
    return [[Span(*span) for span in each] for each in json.loads(reply)]
