import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.text.diff import word_diff

TEXTS = st.text(max_size=20) | st.lists(
    st.sampled_from(["never", "Ann", "50", "a@b.io", "不", "e\u0301", " ", "\n", "\r\n", ".", "x"]),
    max_size=25,
).map("".join)


def shown(old, new):
    brackets = {"same": "{}", "removed": "[{}]", "added": "<{}>"}
    return "".join(brackets[piece.kind].format(piece.text) for piece in word_diff(old, new))


@given(TEXTS, TEXTS)
def test_pieces_join_to_both_texts_and_know_their_places(old, new):
    old_so_far = new_so_far = ""
    for piece in word_diff(old, new):
        assert piece.text
        assert (piece.old_start, piece.new_start) == (len(old_so_far), len(new_so_far))
        old_so_far += piece.text * (piece.kind != "added")
        new_so_far += piece.text * (piece.kind != "removed")
    assert (old_so_far, new_so_far) == (old, new)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Be brief and kind.", "Be short and kind.", "Be [brief]<short> and kind."),
        ("Use red pens.", "Use blue ink.", "Use [red pens]<blue ink>."),
        ("请删除文件", "请保留文件", "请[删除]<保留>文件"),
        ("Up to 1,000.50", "Up to 1,000.75", "Up to [1,000.50]<1,000.75>"),
        (
            "Go: summarise each of those threads",
            "Go: keep records of past calls",
            "Go: [summarise each of those threads]<keep records of past calls>",
        ),
    ],
)
def test_reads_well(old, new, expected):
    assert shown(old, new) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Never pay over $50.", "Always gladly pay over $500.", ["Never", "Always", "$50", "$500"]),
        ("Send it to Ann.", "Send it to dear Bob.", ["Ann", "Bob"]),
        ("Mail a@x.io", "Mail a@y.io", ["a@x.io", "a@y.io"]),
        ("At https://x.io/a.", "At https://x.io/b.", ["https://x.io/a", "https://x.io/b"]),
        ("Please don't go", "Please do go", ["don't"]),
        ("不要删除", "要删除", ["不"]),
        ("Keep notes short.", "Write memos short.", []),
    ],
)
def test_only_weighty_words_are_weighty(old, new, expected):
    assert [piece.text for piece in word_diff(old, new) if piece.significant] == expected


def test_far_apart_edits_in_a_long_text_stay_small():
    old = [f"Rule {number}\n" for number in range(20_000)]
    new = ["First\n", *old[:9_000], *old[9_001:], "Last\n"]
    changed = [p.text for p in word_diff("".join(old), "".join(new)) if p.kind != "same"]
    assert "".join(changed) == "First\nRule 9000\nLast\n"
