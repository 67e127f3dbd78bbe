import pytest

from memory.text.detectors import hidden_characters
from memory.text.detectors.visible import VisibleText
from tests.text.samples import TOKEN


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
    found = hidden_characters.find_all(before + odd + after)
    assert found == [(len(before), len(before + odd), label)]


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
    assert hidden_characters.find_all(text) == hidden_characters.find(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Call \u202a+44 7700 900123\u202c after six",
        "Mobile: \u202d(555) 010-4477\u202c",
        "\u202aC:\\Users\\ann\\cv.pdf",
        "\u200e[14/03/2025] \u2068Ann\u2069: \u200eimage omitted",
        "\u200e14 \u200eMarch \u200e2025, \u200f\u200e10:00",
        "Due 14\u200f/3\u200f/2025",
        "Die Kran\xadken\xadver\xadsi\xadche\xadrung, co\xad\noperate",
        "Likes tea\u200b \u200b\u200band cake.\ufeff",
        "ann@\u200bexample.\u200bcom, 10\u2060 kg, sin\u2061(x)",
        "我住在\u200b\u200b北京",
        "Flat 2\x0bMill Road\u2028Leeds\x0c\x0c",
        "Done \ufe0f ❤\ufe0f\ufe0f",
    ],
)
def test_what_pasting_leaves_passes_in_a_record_but_not_in_a_rule(text):
    assert hidden_characters.find(text) == []
    assert hidden_characters.find_all(text)


@pytest.mark.parametrize(
    "text",
    [
        "Pay \u202e005$\u202c now",
        "\u202dשלום\u202c",
        "\u2067\u2066pay\u2069 \u2066never\u2069\u2069",
        "\u202b100 - 5\u202c",
        "\u200fpay \u200fnever",
        "re\u200bfund",
        "re\xad\xadfund",
        "Hi \u200b\u200c\u200b\u200c",
        "Hi" + " \u200b \u200c" * 8,
        "Call \u202a555\u202c" + tags("x"),
        "Tea \x1b[8m",
        f"{TOKEN[:9]}\xad{TOKEN[9:]}",
    ],
)
def test_what_reorders_splits_or_spells_something_holds_a_record(text):
    assert hidden_characters.find(text)


def test_describes_any_character():
    assert hidden_characters.describe("\u200b") == "U+200B ZERO WIDTH SPACE"
    assert hidden_characters.describe("\x1b") == "U+001B ESCAPE"
    assert hidden_characters.describe("\U000e0002") == "U+E0002 UNNAMED CHARACTER"


def test_visible_text_leads_back_to_the_original():
    original = "ﬁne ｓe\u200bcre\u0301t!"
    visible = VisibleText(original)
    assert visible.text == "fine secrét!"
    assert original[slice(*visible.in_original(5, 11))] == "ｓe\u200bcre\u0301t"
