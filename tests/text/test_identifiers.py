import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.text.detectors.mentions import Mentions
from memory.text.spans import without_overlaps

PHONE = "+44 20 7946 0958"
DECOMPOSED = unicodedata.normalize("NFD", "José Müller")


def mentioned(identifier, text):
    spans = without_overlaps(Mentions({"id": identifier}).find(text))
    return [text[start:end] for start, end, _ in spans]


@pytest.mark.parametrize(
    ("identifier", "before", "mention", "after"),
    [
        ("Ann", "Ask ", "ANN", "'s son."),
        ("Ann Lee", "**", "ann\n lee", "**"),
        ("Ann Lee", "notes/", "ann_lee", ".md"),
        ("Ann Lee", "", "Ａｎｎ Ｌｅｅ", ""),
        ("Ann Lee", "😀 ", "An\u200bn Lee", "."),
        ("Ann Lee", '"Hi\\n', "Ann Lee", '"'),
        ("José Müller", "é ", DECOMPOSED, "!"),
        (DECOMPOSED, "Herr ", "JOSÉ MÜLLER", ""),
        ("José Müller", '"', "Jos\\u00e9 M\\u00fcller", '\\ud83d"'),
        ("O'Brien", "", "O’Brien", ""),
        ("İpek", "", "ipek", ""),
        ("ann@example.org", "<", "Ann@Example.ORG", ">."),
        ("ann@example.org", "?to=", "ann%40example.org", "&x=1"),
        (PHONE, "Call ", "020-7946-0958", "."),
        (PHONE, "", "+44 (0)20 7946 0958", ""),
        (PHONE, "tel:", "00442079460958", ""),
        ("020 7946 0958", "", "+442079460958", ""),
        ("(555) 123-4567", "On 3 ", "555.123.4567", " 9 times"),
        (PHONE, "", "٠٢٠٧٩٤٦٠٩٥٨", ""),
        ("王小明", "我昨天见到", "王小明", "了。"),
        ("Ann", "我叫", "Ann", "啊"),
        ("สมชาย", "ฉันพบคุณ", "สมชาย", "เมื่อวาน"),
        ("김민수", "", "김민수", "는 왔다"),
        ("محمد", "قلت ل", "محمد", " أمس"),
        ("محمد", "جاء ", "مُحَمَّد", ""),
        ("أحمد", "جاء ", "احمد", ""),
        ("Jürgen Groß", "Die Straße von ", "JÜRGEN GROSS", "."),
    ],
)
def test_found(identifier, before, mention, after):
    assert mentioned(identifier, before + mention + after) == [mention]


@pytest.mark.parametrize(
    ("identifier", "text"),
    [
        ("Ann", "The Annual plan, Joanna and Anné."),
        ("Ann Lee", "Ann Leeds, and Ann. Lee came too."),
        ("ann@example.org", "joann@example.org, mary.ann@example.org, ann@example.org.uk"),
        (PHONE, "020 7946 0959, 120794609581, ab2079460958"),
        ("cust-1", "cust-12 and cust-1a"),
        ("@ann", "ann"),
        ("محمد", "محمدي"),
        ("王小明", "王小红"),
        ("Groß", "Großhandel"),
        ("...", "Well..."),
        (" ", "a b"),
    ],
)
def test_not_found(identifier, text):
    assert mentioned(identifier, text) == []


PIECES = [
    "Ann",
    "ß",
    " ",
    "\\n",
    "\\u00e9",
    "%C3",
    "%A9",
    "\u0301",
    "ﬃ",
    "王",
    "+44",
    "\\",
    "\u200b",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_spans_lie_within_the_text_and_none_is_missed_for_its_surroundings(noise):
    text = f"{noise} Ann Lee. {noise}"
    spans = Mentions({"name": "Ann Lee", "short": "王", "phone": PHONE}).find(text)
    assert all(0 <= start < end <= len(text) for start, end, _ in spans)
    assert (len(noise) + 1, len(noise) + 8, "name") in spans
