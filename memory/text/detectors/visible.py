"""Text as a reader takes it in, with a way back to positions in the original."""

import unicodedata
from bisect import bisect_right
from itertools import accumulate

import regex

from memory.text.detectors.hidden_characters import INVISIBLE

# A carriage return goes too, so that a pattern's $ matches at either kind of line end.
_DROPPED = regex.compile(rf"{INVISIBLE}|\r(?=\n)", regex.V1)
_ATTACHED = rf"[\p{{M}}\u1160-\u11ff{INVISIBLE}]"
_PIECE = regex.compile(
    rf"[ -~\t\n]+(?!{_ATTACHED})|(?P<gone>\r(?=\n)|{INVISIBLE}+)|(?s:.){_ATTACHED}{{0,30}}",
    regex.V1,
)


class VisibleText:
    """``text`` is the original without invisible characters, in Unicode's form NFKC."""

    def __init__(self, original: str) -> None:
        self._sources: list[tuple[int, int]] = []
        self._pieces: list[str] = []
        for piece in _PIECE.finditer(original):
            if not piece["gone"]:
                self._sources.append(piece.span())
                self._pieces.append(unicodedata.normalize("NFKC", _DROPPED.sub("", piece[0])))
        self._starts = list(accumulate(map(len, self._pieces), initial=0))
        self.text = "".join(self._pieces)

    def in_original(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the original that ``text[start:end]`` came from."""
        if not self.text:
            return 0, 0
        start = min(start, len(self.text) - 1)
        return self._source(start)[0], self._source(max(start, end - 1))[1]

    def _source(self, position: int) -> tuple[int, int]:
        at = bisect_right(self._starts, position) - 1
        start, end = self._sources[at]
        if end - start != len(self._pieces[at]):
            return start, end
        start += position - self._starts[at]
        return start, start + 1
