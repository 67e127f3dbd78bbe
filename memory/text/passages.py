"""A long text in parts, each short enough for one sentence in it to count."""

import re

#: A text up to this long is one passage.
WHOLE = 600
_LONGEST, _SHORTEST = 400, 120
#: The best places to cut come first: each pattern finds the last of its kind.
_CUTS = [
    re.compile(rf".*{cut}", re.DOTALL)
    for cut in (r"\n\s*\n", r"(?:[.!?][\"')\]]*\s|[\n\u3002\uff01\uff1f])", r"\s")
]


def passages(text: str) -> list[slice]:
    """They cover the text exactly. Records' terms and vectors follow them, so a change here needs
    a migration."""
    if len(text) <= WHOLE:
        return [slice(0, len(text))]
    found, start = [], 0
    while len(text) - start > _LONGEST:
        cuts = (cut.match(text, start + _SHORTEST, start + _LONGEST) for cut in _CUTS)
        end = next((cut.end() for cut in cuts if cut), start + _LONGEST)
        found.append(slice(start, end))
        start = end
    return [*found, slice(start, len(text))]
