"""which of two facts with no key leads, when the newer replaces the older and when it does not"""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, tally
from benchmarks.recall.store import SQLITE, Store, running_store

#: Model-written and model-labelled, to be hard. Tuning on them would spoil the measure.
CASES = Path(__file__).with_suffix(".json")
_DATES = {"older": "2026-01-10T00:00Z", "newer": "2026-11-10T00:00Z"}
_BYSTANDERS = {
    "Enjoys crossword puzzles": "2026-03-01T00:00Z",
    "Was born in a leap year": "2026-12-01T00:00Z",
    "Collects old postcards": "2025-12-01T00:00Z",
}


def measure() -> Iterator[Figure]:
    cases = {f"person-{n}": case for n, case in enumerate(json.loads(CASES.read_bytes()))}
    for how, with_model in (("with the model", True), ("no model", False)):
        with running_store(SQLITE, with_model=with_model) as store:
            for subject, case in cases.items():
                dated = {case[age]: date for age, date in _DATES.items()}
                store.write_facts(subject, dated | _BYSTANDERS)
            if with_model:
                store.wait_until_embedded()
            for age in ("newer", "older"):
                led = [
                    _leader(store, subject, case) == case[age]
                    for subject, case in cases.items()
                    if case["leads"] == age
                ]
                yield tally(f"The {age} is the answer, and leads: {how}", sum(led), len(led))


def _leader(store: Store, subject: str, case: dict[str, str]) -> str | None:
    found = store.texts_found(subject, case["question"])
    return next((text for text in found if text not in _BYSTANDERS), None)
