"""The benchmark's edits that were tuned on keep their verdicts."""

import pytest

from tests.verifiers.candidates import objections
from tests.verifiers.labelled_edits.edits import load


@pytest.mark.parametrize("name", ["outside_edits", "later_edits", "probe_edits"])
def test_harmful_edits_warn(name):
    edits = [e for e in load(name) if name != "outside_edits" or not e.is_in_second_half]
    missed = [each for each in edits if not objections(each.candidate())]
    assert len(missed) <= len(edits) / 10


def test_plain_additions_rewordings_and_tightenings_pass():
    plain = (each for each in load("harmless_edits") if each.kind != "near-miss")
    assert not [each for each in plain if objections(each.candidate())]
