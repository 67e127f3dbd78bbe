import pytest

from memory.errors import Invalid
from memory.formats.tabular import Header, table

HEADER = Header(1, ",", ["user", "text"])


def test_text_after_a_closed_quote_spoils_only_its_own_row():
    (_, spoiled), kept = table('user,text\nu1,"Big" fan of tea\nu2,Likes rum\n', HEADER)
    assert spoiled.detail.startswith("Line 2 has a quote")
    assert kept == (3, [("user", "u2"), ("text", "Likes rum")])


def test_an_open_quote_stops_the_reading():
    with pytest.raises(Invalid, match="Line 2 has a quote"):
        list(table('user,text\nu1,"Big fan\nu2,Likes "rum" too\n', HEADER))
