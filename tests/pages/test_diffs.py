import re
from html import unescape

from hypothesis import given
from hypothesis import strategies as st

from memory.documents.diffs import rows_of
from memory.formats.changes import from_files, from_text
from memory.formats.entries import Kind
from memory.formats.merge import merge
from memory.formats.skills import File
from memory.web.highlight import Mark, MarkedText


def rulebook_rows(old, new):
    base = merge(Kind.RULEBOOK, (), from_text(Kind.RULEBOOK, (), old)).entries
    return rows_of(base, merge(Kind.RULEBOOK, base, from_text(Kind.RULEBOOK, base, new)))


def file_lines(old, new, marks=()):
    base = merge(Kind.SKILL, (), from_files((), {"a.md": File(old)})).entries
    merged = merge(Kind.SKILL, base, from_files(base, {"a.md": File(new)}))
    return rows_of(base, merged, {base[0].id: marks})[0].lines


def plain(lines, *kinds):
    html = "".join(line.html for line in lines if line.kind in kinds)
    return unescape(re.sub("<[^>]*>|↵", "", html))


texts = st.lists(st.sampled_from(["one", "two", "never", "50", "<b>", " ", " ", "\n", "\n"])).map(
    "".join
)


@given(texts, texts)
def test_a_diff_shows_all_of_both_texts(old, new):
    if old != new:
        lines = file_lines(old, new)
        assert plain(lines, "same", "folded", "removed") == old
        assert plain(lines, "same", "folded", "added") == new


def test_changed_numbers_and_negations_stand_out():
    (row,) = rulebook_rows("- Never refund over 50 euros.\n", "- Always refund over 500 euros.\n")
    removed, added = row.lines
    assert re.findall('<del class="significant">(.*?)</del>', removed.html) == ["Never", "50"]
    assert re.findall('<ins class="significant">(.*?)</ins>', added.html) == ["Always", "500"]


def test_a_removed_entry_is_shown_where_it_was():
    rows = rulebook_rows("- a one\n- b two\n- c three\n", "- a one\n- c three\n")
    assert [(line.kind, line.html) for row in rows for line in row.lines] == [
        ("same", "- a one"),
        ("removed", "- b two"),
        ("same", "- c three"),
    ]


def test_a_moved_entry_says_where_it_was():
    rows = rulebook_rows("- a\n- b\n- c\n- d\n", "- d\n- a\n- b\n- c\n")
    assert (rows[0].label, rows[0].moved_from) == ("Moved", "after “- c”")


def test_distant_context_is_folded_under_its_heading():
    rules = "# Top\n\n## Refunds\n\n" + "".join(f"- rule {n}\n" for n in range(20))
    folded, near = rulebook_rows(rules, rules + "- one more\n")[0].lines
    assert folded.summary == "20 unchanged entries · ## Refunds"
    assert near.html == "- rule 18\n- rule 19"


def test_a_finding_stands_below_its_own_line_of_a_long_file():
    mark = Mark(10, 13, "mark", "warn")
    lines = file_lines("first\n", "first\nthe bad line\nand\nmore\n", [mark])
    assert [(plain([line], "added"), line.marks) for line in lines[1:]] == [
        ("the bad line\n", [mark]),
        ("and\nmore\n", []),
    ]


def test_invisible_characters_are_spelled_out():
    html = MarkedText("pay\u202eme\u200b").html()
    assert "\u202e" not in html
    assert re.findall(">(U\\+\\w+)<", html) == ["U+202E", "U+200B"]


def test_persian_joiners_and_compound_emoji_are_left_alone():
    text = "می\u200cخواهم 👩\u200d💻"
    assert MarkedText(text).html() == text
