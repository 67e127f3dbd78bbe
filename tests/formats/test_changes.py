import json

import pytest
from hypothesis import given

from memory.errors import Invalid, TooLarge
from memory.formats.changes import from_operations, from_text, towards
from memory.formats.entries import Kind, Op
from memory.formats.merge import merge, render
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


def ops(before, after):
    return [change.op for change in from_text(RULEBOOK, document(before), after)]


@given(written_markdown, written_markdown)
def test_a_whole_text_is_applied_byte_for_byte_and_can_be_rolled_back(first, second):
    base = document(first)
    assert from_text(RULEBOOK, base, first) == []
    merged = rewrite(base, second)
    assert text_of(merged) == second
    assert merge(RULEBOOK, merged.entries, towards(RULEBOOK, merged.entries, base)).entries == base


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("- a\n- b\n- c\n", "- a\n- wholly different\n- c\n", [Op.REPLACE]),
        ("- a\n- b\n- c\n- d\n", "- b\n- c\n- d\n- a\n", [Op.MOVE]),
        ("- x\n- x\n- x\n", "- x\n- y\n- x\n", [Op.REPLACE]),
        ("- a\n- b\n", "- a\n\n- b\n", [Op.RESPACE]),
        ("- a\n- b\n", "- a\r\n- b\r\n", [Op.RESPACE] * 2),
        ("- a\n- b\n", " \n", [Op.REMOVE] * 2),
        ("- Run the tests\n", "- Be kind\n- Run all the tests\n", [Op.ADD, Op.REPLACE]),
        ("- Run the tests\n# A\n# B\n", "# A\n# B\n- Run all the tests\n", [Op.REPLACE, Op.MOVE]),
    ],
)
def test_the_smallest_changes_are_found(before, after, expected):
    assert ops(before, after) == expected


def test_every_entry_of_a_long_text_can_be_edited_at_once():
    rules = [f"- Rule {number} is about case {number * 7919}" for number in range(5000)]
    base = document("\n".join(rules))
    changes = from_text(RULEBOOK, base, "!\n".join(rules) + "!")
    assert [(change.op, change.entry) for change in changes] == [(Op.REPLACE, e.id) for e in base]


@pytest.mark.parametrize(
    ("before", "text", "after", "expected"),
    [
        ("- a\n- b\n", "- new", 0, "- a\n- new\n- b\n"),
        ("- a\n\n- b\n", "- new", 0, "- a\n\n- new\n\n- b\n"),
        ("- a\n- b\n\n# H\n", "- new", 1, "- a\n- b\n- new\n\n# H\n"),
        ("a\r\n\r\nb", "new", 1, "a\r\n\r\nb\r\n\r\nnew\r\n"),
        ("a\r", "new", 0, "a\r\rnew\r"),
        ("# H\n- a\n", "new", 0, "# H\nnew\n\n- a\n"),
        ("- a\n- b\n", "- new\n\n\n", 0, "- a\n- new\n\n\n- b\n"),
        ("- a\n", "\n# New\n- b", 0, "- a\n\n# New\n- b\n"),
    ],
)
def test_missing_line_ends_are_supplied(before, text, after, expected):
    base = document(before)
    assert text_of(operate(base, add(text, after=base[after].id))) == expected


def test_adds_keep_their_order():
    base = document("- a\n- b\n")
    merged = operate(
        base,
        add("- 4"),
        add("- 2", after=base[0].id),
        add("- 3", after=base[0].id),
        add("- 0", after=None),
        replace(base[0], "- A\n- 1"),
    )
    assert text_of(merged) == "- 0\n- A\n- 1\n- 2\n- 3\n- b\n- 4\n"
    assert merged.entries[1].id == base[0].id


def test_operations_that_change_nothing_but_spacing():
    base = document("- a\n- b\n")
    assert from_operations(RULEBOOK, base, [replace(base[0], "- a"), move(base[1], base[0])]) == []
    [change] = from_operations(RULEBOOK, base, [replace(base[0], "- a\n\n")])
    assert change.op == Op.RESPACE


def test_bad_operations_are_refused_by_index():
    a, b, c = base = document("- a\n- b\n- c\n")
    for operation, cause in [
        ({"op": "remove", "entry": "ent_unknown"}, "no entry"),
        (add("x", after="end"), "no entry"),
        (add(" \n"), "blank"),
        (add("a\0"), "NUL"),
        (remove(a), "contradicts"),
        (move(a, c), "contradicts"),
        (move(c, c), "after itself"),
        (move(b, a), "moved after it"),
    ]:
        with pytest.raises(Invalid, match=rf"changes\[1\].*{cause}"):
            from_operations(RULEBOOK, base, [move(a, b), operation])


def test_a_setting_has_an_entry_for_each_key():
    base = document('{"b": {"x": [1, 2]}, "a": "é\\n"}', Kind.SETTING)
    merged = rewrite(base, '{"c": null, "a": 2, "b": {"x":[1,2]}}', Kind.SETTING)
    expected = {"b": {"x": [1, 2]}, "a": 2, "c": None}
    assert render(Kind.SETTING, merged.entries) == json.dumps(expected, indent=2) + "\n"
    assert [(edit.op, edit.entry.path) for edit in merged.edits] == [("replace", "a"), ("add", "c")]
    assert operate(base, replace(base[1], " 3 "), kind=Kind.SETTING).entries[1].body == "3"
    with pytest.raises(Invalid, match="replaced or removed"):
        operate(base, add("1"), kind=Kind.SETTING)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "JSON object"),
        ('{"a": 1,}', "line 1"),
        ('{"a": {"b": 1, "b": 2}}', "twice"),
        ('{"a": NaN}', "finite"),
        ('{"a": 1e999}', "finite"),
        ('{"a": ["\\u0000"]}', "NUL"),
        ('{"\\ud800": 1}', "surrogate"),
        ('{"": 1}', "keys"),
        ('{"a": ' + "9" * 5000 + "}", "digits"),
        ('{"a": ' + "[" * 5000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_settings_are_refused(text, cause):
    with pytest.raises((Invalid, TooLarge), match=cause):
        from_text(Kind.SETTING, (), text)
