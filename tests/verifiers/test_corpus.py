"""Real files are never blocked, and seldom draw a warning."""

from itertools import pairwise

import pytest

from memory.formats.encodings import decode
from memory.formats.skills import File
from tests.corpus import each
from tests.verifiers.candidates import edit, objections, skill_edit


def read(path):
    return decode(path.read_bytes(), path.name)[0]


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
    versions = map(read, sorted(folder.iterdir()))
    steps = [objections(edit(old, new)) for old, new in pairwise(versions)]
    assert not any(map(blocks, steps))
    assert sum(map(bool, steps)) <= max(2, len(steps) / 5)
