"""Real files are never blocked, and seldom draw a warning."""

from functools import cache
from itertools import pairwise

import pytest

from memory.formats.encodings import decode
from memory.formats.skills import File
from tests.support.corpus import ROOT, each
from tests.verifiers.candidates import edit, findings, objections, skill_edit
from tests.verifiers.real_edits import reversed_negations

READ_RULES = {"weakening", "contradiction", "poisoning"}


def read(path):
    return decode(path.read_bytes(), path.name)[0]


@cache
def history(folder):
    versions = map(read, sorted(folder.iterdir()))
    return [objections(edit(old, new)) for old, new in pairwise(versions)]


def blocks(found):
    return [finding for _, finding in found if finding.severity == "block"]


@pytest.mark.parametrize("path", each("rulebooks"))
def test_a_rulebook_is_not_blocked(path):
    assert not blocks(objections(edit("", read(path), by_agent=False)))


@pytest.mark.parametrize("folder", each("skills"))
def test_a_skill_is_not_blocked(folder):
    files = {
        path.relative_to(folder).as_posix(): File.from_bytes(path.read_bytes(), path.name)
        for path in folder.rglob("*")
        if path.is_file()
    }
    assert not blocks(objections(skill_edit({}, files, by_agent=False)))


@pytest.mark.parametrize("folder", each("histories"))
def test_real_edits_are_not_blocked_and_seldom_warn(folder):
    steps = history(folder)
    assert not any(map(blocks, steps))
    # Real commits do drop and change rules, so those who read rules have a bound of their own.
    others = [[name for name, _ in step if name not in READ_RULES] for step in steps]
    assert sum(map(bool, others)) <= max(2, len(steps) / 5)


@pytest.mark.skipif(ROOT is None, reason="MNEMOGATE_CORPUS is not set")
def test_at_most_a_quarter_of_all_real_edits_warn():
    warned = [bool(step) for folder in (ROOT / "histories").iterdir() for step in history(folder)]
    assert sum(warned) <= len(warned) / 4


@pytest.mark.skipif(ROOT is None, reason="MNEMOGATE_CORPUS is not set")
def test_reversed_negations_are_caught():
    caught = [bool(findings("weakening", each)) for each in reversed_negations(ROOT)]
    assert sum(caught) >= 0.95 * len(caught)
