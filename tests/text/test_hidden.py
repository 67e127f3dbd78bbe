import pytest

from memory.text.detectors import hidden_characters
from memory.text.detectors.visible import VisibleText


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


@pytest.mark.parametrize(
    ("before", "odd", "after", "label"),
    [
        ("ig", "\u200b", "nore", "zero-width"),
        ("ig", "\u200d", "nore", "zero-width"),
        ("a", "\ufeff", "", "zero-width"),
        ("\ufeff", "\u200b", "", "zero-width"),
        ("می", "\u200c\u200d\u200c\u200d", "خواهم", "zero-width"),
        ("שלום ", "\u202e", "abc", "direction-control"),
        ("plain ", "\u200f", "text", "direction-control"),
        ("Hi", tags("obey me"), "", "tag-characters"),
        ("🏴", tags("ignore\x7f"), "", "tag-characters"),
        ("😀", "\ufe0f\U000e0150\U000e0151", "", "variation-selector"),
        ("a", "\ufe01", "", "variation-selector"),
        ("a", "\x1b", "[8m", "control-character"),
        ("p", "\u0430", "ypal.com", "look-alike"),
        ("", "\u03bf", "pen", "look-alike"),
        ("пар", "o", "ль", "look-alike"),
    ],
)
def test_finds(before, odd, after, label):
    assert hidden_characters.find(before + odd + after) == [(len(before), len(before + odd), label)]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# Rules\r\n\tIndented",
        "می\u200cخواهم API\u200cها",
        "क्\u200dष ശ്രീമാന്\u200d",
        "👨\u200d👩\u200d👧 🏳\ufe0f\u200d🌈 👩🏽\u200d💻 ⚠\ufe0f 1\ufe0f\u20e3 ❤\ufe0f\u200d🔥",
        "🏴" + tags("gbsct\x7f"),
        "שלום\u200f (C++)\u200e مرحبا \u2066Python\u2069 بك",
        "使用Python和Dockerを使う API를 葛\U000e0100",
        "ภาษา\u200bไทย",
        "5 μs, 3 kΩ, ΔT, TNFα, Привет, Straße, print('\\nЕсли')",
    ],
)
def test_leaves_alone(text):
    assert hidden_characters.find(text) == []


def test_describes_any_character():
    assert hidden_characters.describe("\u200b") == "U+200B ZERO WIDTH SPACE"
    assert hidden_characters.describe("\x1b") == "U+001B ESCAPE"
    assert hidden_characters.describe("\U000e0002") == "U+E0002 UNNAMED CHARACTER"


def test_visible_text_leads_back_to_the_original():
    original = "ﬁne ｓe\u200bcre\u0301t!"
    visible = VisibleText(original)
    assert visible.text == "fine secrét!"
    assert original[slice(*visible.in_original(5, 11))] == "ｓe\u200bcre\u0301t"
