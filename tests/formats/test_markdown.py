import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory import limits
from memory.errors import TooLarge
from memory.formats.markdown import Block, left_open, newline_of, split, with_line_ends_of
from tests.formats.awkward import AWKWARD
from tests.formats.support import document, markdown


@given(markdown | st.text())
def test_blocks_join_to_the_text(text):
    blocks = split(text)
    assert "".join(map("".join, blocks)) == (text if text.strip(" \t\r\n") else "")
    assert not any(block.before for block in blocks[1:])


@pytest.mark.parametrize(
    "bodies",
    [
        ["---\nglobs: *.ts, {a\n---", "# Title", "text\nmore"],
        ["- a\n  - nested\n\n  still a", "- b", "1. c", "2. d"],
        ["```\n# not a heading\n\n---\n```", "<!--\n\n- hidden\n-->", "> quote\nlazy"],
        ["a | b\n--|--\n1 | 2", "# Next", "[link]: /url"],
        ["one\u2028line\fstill", "---"],
        ["- " * 200 + "deep", "- not lost"],
    ],
)
def test_entries_are_top_level_blocks_and_list_items(bodies):
    assert [block.body for block in split("\n\n".join(bodies))] == bodies


def test_spacing_is_kept_apart_from_the_body():
    assert split("\n \n# A  \r\n\r\n- b\r- c") == [
        Block("\n \n", "# A  ", "\r\n\r\n"),
        Block("", "- b", "\r"),
        Block("", "- c", ""),
    ]


@pytest.mark.parametrize("body", ["```\ncode", "````\n```", "<!-- a", "<script>\nx", "<?php"])
def test_unclosed_blocks_are_open(body):
    assert left_open(body)


@pytest.mark.parametrize("body", ["```\nx\n```", "<!-- a -->", "<div>", "- ```\n  x", "```a```"])
def test_blocks_that_end_by_themselves_are_not_open(body):
    assert not left_open(body)


def test_limits():
    with pytest.raises(TooLarge, match="characters"):
        split("a" * (limits.TEXT_CHARACTERS + 1))
    with pytest.raises(TooLarge, match="entries"):
        split("#\n" * (limits.ENTRIES + 1))
    with pytest.raises(TooLarge, match="block quotes"):
        split("> # a\nb\n" * 9000)


@pytest.mark.parametrize("text", AWKWARD.values(), ids=AWKWARD)
def test_awkward_text_is_read_whole(text):
    assert "".join(map("".join, split(text))) == text


def test_usual_line_end():
    assert newline_of(document("a\r\n\r\nb\n\nc\r\n")) == "\r\n"
    assert newline_of(()) == "\n"


def test_a_textarea_changes_no_untouched_entry():
    base = document("a\nb\n\nc\r\nd\r\n\r\ne\n")
    typed = "a\r\nb\r\n\r\nc\r\nd\r\n\r\ne\r\nnew\r\n"
    assert with_line_ends_of(base, typed) == "a\nb\n\nc\r\nd\r\n\r\ne\nnew\n"
