import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.text import gdi, line_vectors
from tests.text.embedders import LetterCounts

DOCUMENTS = st.lists(st.text(max_size=20), max_size=4)


@pytest.fixture
def embedder():
    line_vectors.forget()
    return LetterCounts()


def test_components_by_hand():
    assert gdi.distance(["a b"], ["a c"], None).as_dict() == pytest.approx(
        {"gdi": 7 / 24, "semantic": None, "lexical": 2 / 3, "structural": 0, "distributional": 0.5},
        abs=1e-6,
    )


def test_unrelated_lines_are_half_way_apart_in_meaning(embedder):
    drift = gdi.distance(["a"], ["b", "b"], embedder)
    assert drift == gdi.Drift(0.75, semantic=0.5, lexical=1, structural=0.5, distributional=1)


@given(DOCUMENTS, DOCUMENTS)
def test_is_symmetric_bounded_and_zero_for_no_change(old, new):
    drift = gdi.distance(old, new, LetterCounts())
    assert drift == gdi.distance(new, old, LetterCounts())
    assert all(0 <= value <= 1 for value in drift.as_dict().values())
    assert gdi.distance(old, old, LetterCounts()).gdi == 0


def test_a_small_edit_without_spaces_is_small():
    old = "提交之前必须运行全部测试并且更新相关的文档"
    assert 0 < gdi.distance([old], [old.replace("文档", "说明")], None).gdi < 0.15


def test_lines_are_embedded_once_until_forgotten(embedder):
    gdi.distance(["one\ntwo"], ["one", "three"], embedder)
    assert sorted(embedder.seen) == ["one", "three", "two"]
    line_vectors.forget()
    gdi.distance(["one"], ["two"], embedder)
    assert embedder.seen[3:] == ["one", "two"]


def test_the_cache_is_bounded(embedder, monkeypatch):
    monkeypatch.setattr(line_vectors, "MOST_VECTORS", 2)
    for line in "abca":
        line_vectors.embed([line], embedder)
    assert embedder.seen == list("abca")


def test_a_result_that_comes_after_forgetting_is_not_kept(embedder):
    class Overtaken(LetterCounts):
        def embed(self, texts):
            line_vectors.forget()
            return super().embed(texts)

    line_vectors.embed(["erased"], Overtaken())
    line_vectors.embed(["erased"], embedder)
    assert embedder.seen == ["erased"]
