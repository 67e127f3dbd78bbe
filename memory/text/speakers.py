"""Who said a turn of a conversation, as transcripts show it: "Ann: Hello"."""

import re

#: How much of a text can hold its label.
LABEL_CHARACTERS = 64

_LABEL = re.compile(
    r"\s*(?:\[[^\]]*\]\s*)?[*\[<]*+"  # a time stamp, and bold or brackets
    r"(?P<name>[^\W\d][\w.'\u2019-]*(?: [\w.'\u2019-]+){0,2})"
    r"(?: ?\([^)]*\))?(?:[*\]>]*:[\s*]|\uff1a|> )"
)


def speaker_of(text: str) -> str:
    label = _LABEL.match(text, 0, LABEL_CHARACTERS)
    return label["name"] if label else ""
