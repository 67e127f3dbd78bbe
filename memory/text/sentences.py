"""The sentences in which some spans lie."""

from collections.abc import Sequence

import regex

from memory.text.spans import Span, without_overlaps

# It errs towards short: what is cut off is not shown, which is the safer mistake.
_END = regex.compile(
    r"""(?<!\b(?:\p{Lu}|Mrs?|Ms|Dr|Prof))[.!?\u2026;\u061f\u06d4\u0964]+["')\]\u201d\u2019]*(?=\s|\Z)"""
    r"|(?<=\p{Ll}{2})[.!?](?=\p{Lu}\p{Ll}+ )|[\u3002\uff01\uff1f\uff1b\n|]+|\\n"
)


def around(text: str, spans: Sequence[Span]) -> list[str]:
    ends = [0, *(each.end() for each in _END.finditer(text)), len(text)]
    wanted = (
        Span(max(e for e in ends if e <= start), min(e for e in ends if e >= end), "")
        for start, end, _ in spans
    )
    return [text[start:end].strip(" \t\r\n|") for start, end, _ in without_overlaps(wanted)]
