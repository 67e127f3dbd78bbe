import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.errors import Invalid
from memory.formats.encodings import assumption, decode, encode, refuse_other_formats

WESTERN = "# Règles\r\n- “Größe” – 5 €, 20 °C… ¿Qué? Não há ação, it’s à propos.\r\n"


@pytest.mark.parametrize(
    ("bom", "codec", "name"),
    [
        (b"", "utf-8", "utf-8"),
        (codecs.BOM_UTF8, "utf-8", "utf-8-bom"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "utf-16-le-bom"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "utf-16-be-bom"),
        (codecs.BOM_UTF32_LE, "utf-32-le", "utf-32-le-bom"),
        (b"", "utf-16-le", "utf-16-le"),
        (b"", "utf-16-be", "utf-16-be"),
        (b"", "cp1252", "windows-1252"),
    ],
)
def test_supported_encodings(bom, codec, name):
    data = bom + WESTERN.encode(codec)
    assert decode(data, "a.md") == (WESTERN, name)
    assert encode(WESTERN, name) == data


@given(st.sampled_from([b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, b"text "]), st.binary())
def test_whatever_is_read_is_written_back_exactly(start, rest):
    try:
        decoded = decode(start + rest, "a.md")
    except Invalid:
        return
    assert encode(*decoded) == start + rest


@pytest.mark.parametrize("text", ["| `├─client/` | └─ |\n", "    │\n", "\x1b[0m ñ", "😀", "é", ""])
def test_what_is_valid_utf_8_is_never_taken_for_anything_else(text):
    assert decode(text.encode(), "a.md") == (text, "utf-8")


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_any_utf_8_is_read_with_no_assumption(text):
    assert decode(text.encode(), "a.md") == (text, "utf-8")
    assert not assumption("utf-8", "a.md")


@pytest.mark.parametrize(
    "data",
    [
        "- テストを必ず実行する\n".encode("shift_jis"),
        "- 提交前必须运行测试\n".encode("gbk"),
        "- 테스트를 실행하세요\n".encode("euc_kr"),
        "Не удаляй файлы".encode("cp1251"),
        "text".encode("utf-16")[:-1],
        b"some\0text",
    ],
)
def test_what_makes_no_sense_in_any_of_them_is_refused(data):
    with pytest.raises(Invalid, match=r"a\.md is binary or damaged.*UTF-8"):
        decode(data, "a.md")


@pytest.mark.parametrize(
    "data",
    [
        "Müşteriye nazik ol.".encode("cp1254"),
        ("Plain English. " * 50 + "Не удаляй файлы").encode("cp1251"),
        "Hasło było błędne, więc spróbuj".encode("cp1250"),
        "café ".encode() + "é ou à, déjà".encode("cp1252"),
    ],
)
def test_what_may_be_misread_says_what_was_assumed(data):
    assert "assumed to be Windows-1252" in assumption(decode(data, "a.md").encoding, "a.md")


@pytest.mark.parametrize(
    ("data", "cause"), [(b"%PDF-1.7", "PDF"), (b"{\\rtf1 text}", "RTF"), (b"PK\x03\x04", "Word")]
)
def test_other_formats_are_refused_by_name(data, cause):
    with pytest.raises(Invalid, match=rf"a\.md .*{cause}"):
        refuse_other_formats(data, "a.md")


def test_text_that_no_longer_fits():
    with pytest.raises(Invalid, match="line 2"):
        encode("a\n中", "windows-1252")
