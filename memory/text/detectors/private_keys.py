"""Finds PEM and PGP private keys, also when quoted, indented, cut short or escaped for JSON."""

import re
from collections.abc import Iterator

from memory.text.spans import Span

LABEL = "private-key"

_GAP = r"""(?:[\s>#*,"']|\\{1,4}[nrt"]|\\(?=\s)|\+(?=\s)){0,80}+"""
_BASE64 = r"(?:[A-Za-z0-9+/=]|\\/)"
_BEGIN = re.compile(r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----")
_HEADERS = re.compile(
    rf'(?:{_GAP}(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\"]{{1,100}}+){{0,4}}+'
)
_LINE = re.compile(rf"{_GAP}({_BASE64}{{20,}}+)")
_END = re.compile(
    rf"(?:{_GAP}{_BASE64}{{1,19}}+){{0,2}}+{_GAP}-----END [A-Z0-9 ]{{0,20}}KEY(?: BLOCK)?-----"
)


def find(text: str) -> Iterator[Span]:
    """Keys that have key material: a bare header is how documentation talks about them."""
    for begin in _BEGIN.finditer(text):
        headers = _HEADERS.match(text, begin.end())
        position = headers.end() if headers else begin.end()
        lines = []
        while line := _LINE.match(text, position):
            position = line.end()
            if not re.fullmatch(r"[0-9eE+]+|[xX]+|[A-Z]{1,39}", line[1]):
                lines.append(Span(*line.span(1), LABEL))
        if not lines:
            continue
        end = footer.end() if (footer := _END.match(text, position)) else position
        if '"' in text[begin.start() : end]:
            # One marker in place of several strings would break the JSON or code around them.
            yield Span(*begin.span(), LABEL)
            yield from lines
        else:
            yield Span(begin.start(), end, LABEL)
