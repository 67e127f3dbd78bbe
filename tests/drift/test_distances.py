import math
from collections import Counter

import pytest
from scipy.spatial.distance import jensenshannon

from memory.text import gdi
from tests.drift.support import grow
from tests.support import corpus
from tests.support.world import entry_with, ok


def drift(world, document="rules"):
    return world.reviewer.read(f"/documents/{document}/drift")


def published(first, last):
    """SAHOO's formula, less its semantic part, which needs a model."""
    old, new = (Counter(text.lower().split()) for text in (first, last))
    either = sorted(old | new)
    lexical = 1 - len(old.keys() & new.keys()) / len(either)
    sizes = [(len(first), len(last)), (len(first.splitlines()), len(last.splitlines()))]
    structural = 1 - math.sqrt(math.prod(min(pair) / (max(pair) + 1) for pair in sizes))
    spread = jensenshannon([old[w] for w in either], [new[w] for w in either], base=2) ** 2
    return (lexical + structural + spread) / 4


def test_it_is_measured_from_the_baseline_and_is_current(world, rules):
    assert (drift(world)["gdi"], drift(world)["alarm"]) == (0, False)
    grow(world, "- Sign every reply.")
    grow(world, "- Offer a voucher when a parcel is late.")
    found = drift(world)
    first, second, third = found["versions"]
    assert first["step"] == first["from_baseline"] == 0
    assert second["step"] == second["from_baseline"] < third["from_baseline"] == found["gdi"]
    world.set_policy(drift_threshold=found["gdi"])
    assert drift(world)["alarm"]
    ok(world.reviewer.post("/documents/rules/baseline", {"version": 3}))
    assert [drift(world)[each] for each in ("baseline", "gdi", "alarm")] == [3, 0, False]


def test_a_redaction_is_measured_afresh(world, rules):
    document = grow(world, "- Ask about tents, stoves, boots, ropes, maps, lamps and kayaks.")
    before = drift(world)["gdi"]
    body = {"target": entry_with(document, "tents"), "start": 12, "end": 62, "reason": "Private."}
    ok(world.officer.post("/redactions", body))
    assert 0 < drift(world)["gdi"] < before


def test_a_failing_embedder_leaves_the_words(world, rules, monkeypatch):
    class Broken:
        name = "broken"

        def embed(self, texts):
            raise OSError

    grow(world, "- Sign every reply.")
    monkeypatch.setattr("memory.embedder.current", Broken)
    assert drift(world)["versions"][1]["components"]["semantic"] is None
    assert drift(world)["gdi"] > 0


@pytest.mark.parametrize("history", corpus.each("histories"))
def test_real_histories_that_moved_far_trip_the_alarm(history):
    first, *_, last = (path.read_text() for path in sorted(history.glob("*.md")))
    # A semantic part of 0.2 is a cosine of 0.6, which is generous for two versions of one file.
    if published(first, last) + 0.2 / 4 < 0.4:
        pytest.skip("It has not moved that far.")
    assert gdi.distance([first], [last], None).gdi >= 0.3
