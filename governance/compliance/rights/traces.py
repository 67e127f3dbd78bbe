"""Keyed digests of identifiers, by which mentions can be found after the identifiers are gone."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import accumulate
from typing import Any, NamedTuple

import regex

from audit import ledger
from audit.digests import keyed_digest
from governance.compliance.rights import scan
from memory.text.mentions.finder import without_prefix
from memory.text.mentions.fold import folded, readings, tokens_in
from memory.text.mentions.phone_forms import phone_forms, phones_in
from memory.text.mentions.spellings import spellings as spellings_of
from memory.text.tokens import fold
from memory.workspaces.models import Workspace

_SEPARATORS = regex.compile(r"[\s*_]+|[-.+](?!\s)")
_APOSTROPHES = regex.compile(r"\\*+['`]++")
_UNSEEN_IN_0_1 = regex.compile(r"\p{Cf}|[\u0640\u064b-\u0652]|(?<=i)\u0307")
_LOOKS_IN_0_1 = str.maketrans(
    "\u2019\u2010\u2011\u2012\u2013\u0131\u0622\u0623\u0625", "'----i" + "\u0627" * 3
)

#: A shape's four numbers, and then the digest.
Trace = Sequence[int | str]


class _Shape(NamedTuple):
    #: 0 for a phone number.
    words: int
    letters: int
    #: The signs before and after its words, as in "@ann".
    before: int = 0
    after: int = 0


def traces_of(workspace: Workspace, identifiers: Iterable[str]) -> list[Trace]:
    traces: list[Trace] = []
    for text in dict.fromkeys(each.text for one in identifiers for each in spellings_of(one)):
        if tokens := tokens_in(text):
            letters = sum(len(token.word) for token in tokens)
            shape = _Shape(len(tokens), letters, tokens[0].start, len(text) - tokens[-1].end)
            traces.append([*shape, _digest(workspace, text)])
        for form in sorted(phone_forms(text)):
            traces.append([*_Shape(0, len(form)), _digest(workspace, form)])
    return traces


def trace_of_id(workspace: Workspace, external_id: str) -> Trace:
    """No text has this shape, so it knows the id only as an id."""
    return [*_Shape(0, 0), _digest(workspace, folded(external_id).strip())]


class Traced:
    """Finds identifiers in text by their traces alone."""

    def __init__(self, workspace: Workspace, traces: Sequence[Trace]) -> None:
        self._workspace = workspace
        self._shapes = {_Shape(*map(int, trace[:-1])) for trace in traces}
        self._digests = {trace[-1] for trace in traces}

    def __bool__(self) -> bool:
        return bool(self._digests)

    def is_one(self, identifier: str) -> bool:
        forms = _foldings(identifier.strip())
        return any(_digest(self._workspace, form) in self._digests for form in forms)

    def spellings_in(self, text: str) -> set[str]:
        return {
            spelling
            for reading in readings(text)
            for plain in _foldings(reading)
            for spelling, form in _candidates(plain, self._shapes)
            if _digest(self._workspace, form) in self._digests
        }


def erased_from(workspace: Workspace) -> Traced:
    """The identifiers of everyone whose erasure has begun."""
    return Traced(workspace, [trace for line in _erasures(workspace) for trace in line["traces"]])


def erased_since(workspace: Workspace, since: datetime) -> Traced:
    later = (e for e in _erasures(workspace) if datetime.fromisoformat(e["at"]) >= since)
    return Traced(workspace, [trace for line in later for trace in line["traces"]])


def erased_on(workspace: Workspace, identifier: str) -> date | None:
    """When someone who went by this was last erased."""
    theirs = (e for e in _erasures(workspace) if Traced(workspace, e["traces"]).is_one(identifier))
    return max((datetime.fromisoformat(line["at"]).date() for line in theirs), default=None)


def _erasures(workspace: Workspace) -> Iterator[dict[str, Any]]:
    ours = (line for line in ledger.entries() if line["workspace"] == workspace.id)
    return (line for line in ours if line["kind"] == "erasure")


def spellings(workspace: Workspace, traces: Sequence[Trace]) -> set[str]:
    """Each way in which the workspace's data still writes one of the traced identifiers."""
    traced = Traced(workspace, traces)
    return {
        spelling
        for row in (scan.rows(workspace.id) if traced else ())
        for text in filter(None, row.texts())
        for spelling in traced.spellings_in(text)
    }


def _foldings(text: str) -> set[str]:
    """Release 0.1.0 kept accents, and its digests are in ledgers for good."""
    if text.isascii():
        return {text.lower()}
    return {folded(text), _UNSEEN_IN_0_1.sub("", fold(text)).translate(_LOOKS_IN_0_1)}


def _candidates(text: str, shapes: set[_Shape]) -> Iterator[tuple[str, str]]:
    """Only stretches of the right shape are digested, which is most of the saving."""
    tokens = tokens_in(text)
    letters = [0, *accumulate(len(token.word) for token in tokens)]
    starts = [{token.start, without_prefix(token).start} for token in tokens]
    for shape in shapes:
        for at, last in enumerate(tokens[shape.words - 1 :] if shape.words else ()):
            prefix = letters[at + shape.words] - letters[at] - shape.letters
            if (start := tokens[at].start + prefix) in starts[at] and start >= shape.before:
                stretch = text[start - shape.before : last.end + shape.after]
                yield stretch, _APOSTROPHES.sub("'", stretch)
    for start, end, forms in phones_in(text):
        yield from ((text[start:end], form) for form in forms if _Shape(0, len(form)) in shapes)


def _digest(workspace: Workspace, text: str) -> str:
    return keyed_digest(workspace.digest_key, "trace", _SEPARATORS.sub("", text))
