import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.text import sentences
from memory.text.mentions.directory import Directory
from memory.text.mentions.distinctiveness import Grade, grade
from memory.text.mentions.finder import Mentions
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
        *(
            ("Aoife O'Dowd", "To ", f"Aoife O{mark}Dowd", ".")
            for mark in ["&#39;", "&amp;#x27;", "ʼ", "''", "\\'", "´", " ", "", "%27"]
        ),
        ("Aoife O'Dowd", "", "O'Dowd, Aoife", ""),
        ("Aoife O'Dowd", "", "AoifeODowd", "_CV.docx"),
        ("Marie-Claire Petit", "", "Marie Claire Petit", ""),
        ("Marie-Claire Petit", "cv_", "marie_claire_petit", ".pdf"),
        ("Marie-Claire Petit", "", "petit_marie-claire", "2024.pdf"),
        ("Marie Claire Petit", "", "Marie‑Claire Petit", ""),
        ("René Roux", "", "Ren&eacute; Roux", ""),
        ("René Roux", "", "René&nbsp;Roux", ""),
        ("René Roux", "", "Rene Roux", ""),
        ("René Roux", "Patient: ", "Roux, René", " (b. 1970)"),
        ("Roux, René", "", "RENE ROUX", ""),
        ("Rene Roux", "", unicodedata.normalize("NFD", "Roux, René"), "."),
        ("José Müller", "", "Jose Mueller", ""),
        ("Łukasz Sørensen", "", "Lukasz Sorensen", ""),
        ("Νίκος Παππάς", "", "ΝΙΚΟΣ ΠΑΠΠΑΣ", ""),
        ("Tim Q. Barker", "", "Tim Q Barker", ""),
        ("Tim Q. Barker", "", "Tim Barker", ""),
        ("Tim Q Barker", "", "Barker, Tim Q", "."),
        ("Tim Q Barker", "", "Tim Q. Barker", ""),
        ("14 Harbour Street, Leith", "", "14 harbour street leith", ""),
        ("aoife.d@example.org", "invoice_", "aoife.d@example.org", ".pdf"),
        ("aoife.d@example.org", "", "aoife.d@example.org", "_2024.csv"),
        ("aoife.d@example.org", "", "aoife.d&#64;example.org", ""),
        ("김민수", "", unicodedata.normalize("NFD", "김민수"), ".txt"),
        ("Jürgen Groß", "Die Straße von ", "JÜRGEN GROSS", "."),
    ],
)
def test_found(identifier, before, mention, after):
    text = before + mention + after
    assert mentioned(identifier, text) == [mention]
    alone = Mentions({identifier: identifier})
    assert Directory([identifier, "Zed"]).find(text) == alone.find(text)
    prefilter = Mentions({"id": identifier}).prefilter
    assert prefilter.may_match(b"\xa7" + text.encode())
    assert prefilter.may_match(json.dumps(text).encode())


@pytest.mark.parametrize(
    ("identifier", "text"),
    [
        ("Ann", "The Annual plan, Joanna and Anné."),
        ("Ann Lee", "Ann Leeds, and Ann. Lee came too."),
        ("ann@example.org", "joann@example.org, mary.ann@example.org, ann@example.org.uk"),
        (PHONE, "020 7946 0959, 120794609581, ab2079460958"),
        ("cust-1", "cust-12 and cust-1a"),
        ("Ann Lee", "Jim Lee, Ann Smith and Lee Ann Rimes"),
        ("cust-ann", "cust-ann2"),
        ("cus_8841", "cus-8841 and cus_88410"),
        ("ann@example.org", "mary_ann@example.org, mary.ann@example.org.pdf"),
        ("김민수", "김민숙"),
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


LETTERS = {
    "a": ["a", "A", "á", "a\u0301", "Ａ", "%61", "&aacute;", "&#65;", "\\u00e1", "𝐚", "ª"],
    "s": ["s", "S", "š", "ſ", "\\u0053"],
    " ": [" ", "_", "-", "\\n", "&nbsp;", "%20", "\u00a0", "\u200b ", "**", "’"],
}


@given(st.data())
def test_the_prefilter_misses_nothing_that_is_found(data):
    noise = st.lists(st.sampled_from(PIECES)).map("".join)
    name = "".join(data.draw(st.sampled_from(LETTERS[each])) for each in "asa sas")
    text = data.draw(noise) + data.draw(st.sampled_from([name, "asa ßas"])) + data.draw(noise)
    assert not SASS.find(text) or SASS.prefilter.may_match(text.encode())


SASS = Mentions({"one": "Asa Sas", "other": "Asa Ssas"})


def test_the_prefilter_passes_over_other_people():
    prefilter = Mentions({"1": "Ann Lee", "2": PHONE, "3": "Анна Ли", "4": "50"}).prefilter
    others = "Planning with Ann Smith in Leeds: 020 7946 0959, $500. Анна и Лиза, café, 王小明"
    assert not prefilter.may_match(others.encode())
    assert prefilter.may_match("Ann Lee".encode("utf-16"))
    assert not Mentions({}).prefilter.may_match(b"anything")


@pytest.mark.parametrize(
    ("expected", "identifiers"),
    [
        (
            Grade.ORDINARY,
            "never|Never|not|refunds|don't|Will|nicht|никогда|50|777|$5,000|100000|2026-03-01|Q|王"
            "|30 days|20 mg|more than|refund more than|Do Not|another card|nicht mehr|v2|..."
            "|30 Days|18 heron wharf",
        ),
        (
            Grade.CAPITALISED,
            "Refund Policy|Never Refund|Another Customer|18 Heron Wharf|Heron Wharf 18",
        ),
        (
            Grade.DISTINCTIVE,
            "Ann Lee|ann lee|Tom Barker|Mark Price|Maria Okafor|Okafor|Dmitri|Aoife O'Dowd|王小明"
            f"|12 Mill Road|12 mill road|{PHONE}|533401872|ann@example.org|cust-x|user_42|SW1A 1AA",
        ),
    ],
)
def test_what_is_one_persons_and_what_is_anyones(expected, identifiers):
    assert [each for each in identifiers.split("|") if grade(each) is not expected] == []


def test_the_sentences_around_a_mention():
    text = "Tom is diabetic. Dr. Tim Q. Barker saw him!\nHe owes $4.50; Tim Barker paid.Tom left "
    spans = Mentions({"id": "Tim Q. Barker"}).find(text)
    assert sentences.around(text, spans) == ["Dr. Tim Q. Barker saw him!", "Tim Barker paid."]
