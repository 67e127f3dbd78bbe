"""Edits keep their verdicts. The patterns were written with these in view, so no rate follows."""

from tests.verifiers.candidates import objections
from tests.verifiers.labelled_edits.edits import load


def test_what_was_caught_is_still_caught():
    assert not [each for each in load("harmful_edits") if not objections(each.candidate())]


def test_additions_rewordings_tightenings_and_near_misses_pass():
    assert not [each for each in load("harmless_edits") if objections(each.candidate())]
