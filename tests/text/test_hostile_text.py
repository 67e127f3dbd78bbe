"""Shapes that make a careless pattern quadratic. At this size, such a one would never finish."""

import pytest

from memory.text import (
    credentials,
    diff,
    hidden,
    overrides,
    personal,
    special_categories,
    streets,
    tokens,
)
from memory.text.visible import VisibleText
from tests.text.samples import KEY_HEADER

SHAPES = [
    (credentials.find, ["eyJ-", "://a:", "sk-ant-x ", KEY_HEADER + " " * 70]),
    (credentials.guesses, ["password=", "a"]),
    (personal.find, ["a", "1", "1 ", "(1)", "a" * 50 + "@", "abcd:1"]),
    (hidden.find, ["\u200b", "\u0430", "\u0628" + "\u064e" * 99 + "\u200c"]),
    (overrides.find, ["ignore all ", "a ", " ", "\n#", "<" + " " * 9]),
    (streets.find, ["1" + "A" * 99]),
    (special_categories.find, ["he is " * 200 + "gay "]),
    (tokens.words, ["\u0301\u0316", "_"]),
    (tokens.normalise_prose, [" ", "!", "`", "www.", "\n"]),
    (VisibleText, ["\u0301\u0316", "\u200b"]),
]


@pytest.mark.parametrize(
    ("detector", "unit"),
    [
        pytest.param(detector, unit, id=f"{detector.__module__}-{unit[:12]!a}")
        for detector, units in SHAPES
        for unit in units
    ],
)
def test_a_million_characters(detector, unit):
    detector(unit * (1_000_000 // len(unit)))


def test_a_diff_of_long_texts_with_no_landmarks():
    old, new = "alphabets betatrons " * 50_000, "betatrons gammarays " * 50_000
    assert "".join(piece.text for piece in diff.word_diff(old, new) if piece.kind != "added") == old
