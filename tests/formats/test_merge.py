import random

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats.changes import from_operations, from_text
from memory.formats.entries import BrokenSeam, Op
from memory.formats.markdown import split
from memory.formats.merge import Stale, merge, render
from tests.formats.support import (
    RULEBOOK,
    add,
    document,
    move,
    operate,
    remove,
    replace,
    rewrite,
    text_of,
    written_markdown,
)


def operations_on(base):
    entry = st.sampled_from(base)
    anchor = st.none() | entry
    return st.lists(
        st.builds(add, written_markdown)
        | st.builds(add, written_markdown, after=anchor.map(lambda one: one and one.id))
        | st.builds(replace, entry, written_markdown)
        | st.builds(remove, entry)
        | st.builds(move, entry, anchor),
        min_size=1,
        max_size=3,
    )


@settings(max_examples=200)
@given(written_markdown, st.data())
def test_without_broken_seams_the_merged_text_parses_as_its_entries(text, data):
    live = base = document(text)
    for _ in range(2):
        try:
            changes = from_operations(RULEBOOK, base, data.draw(operations_on(base)))
        except Invalid:
            reject()
        try:
            merged = merge(RULEBOOK, live, changes)
        except Stale:
            return
        if merged.broken_seams:
            return
        live = merged.entries
        assert [block.body for block in split(text_of(merged))] == [entry.body for entry in live]
        assert all(edit.new in live for edit in merged.edits if edit.new)


def test_changes_to_different_entries_apply_in_any_order():
    text = "".join(f"- Rule {number}.\n" for number in range(50))
    base = document(text)
    proposals = [
        from_text(RULEBOOK, base, text.replace(f" {number}.", f" {number}!"))
        for number in range(50)
    ]
    random.Random(1).shuffle(proposals)
    live = base
    for changes in proposals:
        live = merge(RULEBOOK, live, changes).entries
    assert render(RULEBOOK, live) == text.replace(".", "!")


def test_only_a_changed_target_or_a_lost_anchor_is_stale():
    a, b, c = base = document("- a\n- b\n- c\n")
    live = operate(base, replace(a, "- A"), remove(b), replace(c, "- c\n\n")).entries

    def apply(operation):
        return merge(RULEBOOK, live, from_operations(RULEBOOK, base, [operation]))

    for operation, entry in [
        (replace(a, "- x"), a),
        (remove(a), a),
        (move(a, c), a),
        (remove(b), b),
        (add("- x", after=b.id), b),
    ]:
        with pytest.raises(Stale) as stale:
            apply(operation)
        assert stale.value.entries == (entry.id,)
    assert text_of(apply(add("- x", after=a.id))) == "- A\n- x\n- c\n\n"
    assert text_of(apply(replace(c, "- C"))) == "- A\n- C\n"
    assert text_of(apply(replace(a, "- a\n\n"))) == "- A\n\n- c\n\n"
    assert apply(replace(b, "- b\n\n")).entries == live


def test_an_add_does_not_apply_twice():
    changes = from_text(RULEBOOK, (), "a")
    with pytest.raises(Stale, match="already there"):
        merge(RULEBOOK, merge(RULEBOOK, (), changes).entries, changes)


def test_edits_come_in_document_order():
    a, b, c, d = base = document("- a\n- b\n- c\n- d\n")
    merged = operate(base, move(a, d), replace(a, "- A"), add("- x", after=c.id), remove(c))
    assert text_of(merged) == "- b\n- x\n- d\n- A\n"
    assert [edit.op for edit in merged.edits] == [Op.REMOVE, Op.ADD, Op.REPLACE, Op.MOVE]
    assert merged.entries[0] is b


def test_a_blank_line_keeps_new_neighbours_apart():
    base = document("one\n# Heading\ntwo\n")
    merged = operate(base, remove(base[1]))
    assert text_of(merged) == "one\n\ntwo\n"
    assert merged.entries[0].revision == base[0].revision
    assert len(merged.edits) == 1


@pytest.mark.parametrize(
    ("before", "text", "after", "neighbour"),
    [
        ("a\n\nb\n", "```", 0, 1),
        ("a\n\nb\n", "<!-- hide", 0, 1),
        ("```\nopen\n", "b", 0, 0),
        ("- a\n", "  indented", 0, 0),
        ("---\na: b\n---\n", "# Title", None, 0),
        ("a\n\nb\n\n---\n", "---", None, 2),
        ("---\n\na\n\nb\n", "---", 2, 0),
    ],
)
def test_seams_that_no_spacing_mends(before, text, after, neighbour):
    base = document(before)
    merged = operate(base, add(text, after=None if after is None else base[after].id))
    assert merged.broken_seams == (BrokenSeam(merged.edits[0].new.id, base[neighbour].id),)


FENCES = "```sh\nmake\n```\n\n- Never push\n\n```{}\nmake test\n```\n"


@pytest.mark.parametrize(
    ("before", "after", "broken"),
    [
        ("# A\n- b\n- c\n", "# A\n<!--\n- b\n- c\n", True),
        ("# A\n- b\n- c\n", "# A\r\n```\r\n- b\r\n- c\r\n", True),
        ("# A\n- Never push\n", "# A\n<!--\n- Never push\n", True),
        ("- b\n\n<!-- note -->\n", "<!--\n- b\n\n<!-- note -->\n", True),
        (FENCES.format("sh"), FENCES.format("sh").replace("make\n```", "make"), True),
        (FENCES.format(""), FENCES.format("").replace("make\n```", "make"), True),
        ("# A\n- b\n- c\n", "# A\n<!--\n- b\n- c\n-->\n", False),
        (FENCES.format(""), FENCES.format("").replace("- Never push", "```\n- Never push\n```"), 0),
        ("# A\n- b\n", "# A\n- b\n\n```\nopen\n", False),
        ("# A\n```\nx\n```\n", "# A\n```\nx\n", False),
    ],
)
def test_a_whole_text_that_swallows_entries(before, after, broken):
    assert bool(rewrite(document(before), after).broken_seams) == broken


def test_the_merged_document_is_limited(monkeypatch):
    base = document("- a\n- b\n")
    monkeypatch.setattr(limits, "ENTRIES", 2)
    with pytest.raises(TooLarge):
        operate(base, add("- c"))
