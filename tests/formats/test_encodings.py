import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.errors import Invalid
from memory.formats.encodings import decode, encode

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


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("- テストを必ず実行する\n".encode("shift_jis"), "legacy"),
        ("- 提交前必须运行测试\n".encode("gbk"), "legacy"),
        ("- 테스트를 실행하세요\n".encode("euc_kr"), "legacy"),
        (("Plain English. " * 50 + "Не удаляй файлы").encode("cp1251"), "legacy"),
        ("Hasło było błędne, więc spróbuj".encode("cp1250"), "legacy"),
        ("テスト".encode("iso2022_jp"), "legacy"),
        ("Größe prüfen ".encode() + b"\xff", "damaged"),
        ("café ".encode() + "é ou à, déjà".encode("cp1252"), "damaged"),
        ("it’s".encode()[:-2], "damaged"),
        ("text".encode("utf-16")[:-1], "damaged"),
        (b"some\0text", "NUL"),
        (b"%PDF-1.7", "PDF"),
        (b"{\\rtf1 text}", "RTF"),
        (b"PK\x03\x04", "Word"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_with_the_cause(data, cause):
    with pytest.raises(Invalid, match=rf"a\.md .*{cause}"):
        decode(data, "a.md")


def test_text_that_no_longer_fits():
    with pytest.raises(Invalid, match="line 2"):
        encode("a\n中", "windows-1252")
