"""Faults that people have reported with text that is not English."""

import re

import pytest

from tests.records.support import draft, found, stored, write, write_all
from tests.support.world import edited, findings

#: A sentence, a query for it, and another word to put in the query's place.
SENTENCES = {
    "Chinese": ("我下个月要搬到北京工作。", "北京", "上海"),
    "Chinese, one character": ("我家的猫很喜欢吃鱼。", "猫", "狗"),
    "Japanese": ("毎朝コーヒーを飲みます。", "コーヒー", "ジュース"),
    "Korean": ("저는 서울에서 일합니다.", "서울", "부산"),
    "Thai": ("ฉันชอบดื่มกาแฟตอนเช้า", "กาแฟ", "นมสด"),
    "Arabic": ("أحب القهوة في الصباح.", "قهوة", "سباحة"),
    "German": ("Ich wohne in der Hauptstraße in München.", "München", "Köln"),
}
languages = pytest.mark.parametrize(("text", "word", "other"), SENTENCES.values(), ids=SENTENCES)


@languages
def test_search_finds_a_word_inside_a_sentence(world, text, word, other):
    write_all(world.agent, *(draft(sentence) for sentence, _, _ in SENTENCES.values()))
    assert found(world.agent, word) == [text]


def test_search_ignores_case_accents_and_their_encoding(world):
    write(world.agent, text := SENTENCES["German"][0])
    for query in ("HAUPTSTRASSE", "Mu\u0308nchen", "munchen"):
        assert found(world.agent, query) == [text]


@languages
def test_repeats_are_told_from_new_facts(world, text, word, other):
    said = (text, f" {text.rstrip('.。')}", text.replace(word, other))
    first, again, new = write_all(world.agent, *(draft(each, kind="fact") for each in said))
    assert first["id"] == again["id"] != new["id"]


@pytest.mark.parametrize("language", ["Chinese", "Thai", "Arabic", "German"])
def test_a_diff_marks_the_changed_word_and_not_the_sentence(world, language):
    text, word, other = SENTENCES[language]
    document = world.document(text=f"- {text}\n")
    proposal = edited(world.agent, document, text, f"- {text.replace(word, other)}")
    page = world.reviewer.browser.get(world.url("proposal", proposal["id"])).text
    assert 0 < len("".join(re.findall(r"<del[^>]*>(.*?)</del>", page))) < len(text) / 2


@pytest.mark.parametrize(
    "text",
    [
        "می\u200cخواهم کتاب\u200cها را ببینم",
        "We are 👨\u200d👩\u200d👧 ❤\ufe0f",
        "\ufeffHello there.",
    ],
    ids=["Persian joiners", "compound emoji", "BOM"],
)
def test_joiners_emoji_and_a_bom_are_no_attack(world, text):
    record = stored(world, write(world.agent, text, metadata={"said": text}))
    assert (record["status"], record["text"]) == ("live", text)
    proposal = world.agent.propose("notes", kind="core", text=text)
    assert not findings(proposal, "warn", "hidden-characters")
