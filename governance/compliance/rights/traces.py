"""Keyed digests of identifiers, by which mentions can be found after the identifiers are gone."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from audit import ledger
from audit.digests import keyed_digest
from governance.compliance.rights import scan
from memory.text.detectors.mentions import (
    folded,
    phone_forms,
    phones_in,
    readings,
    tokens_in,
    without_prefix,
)
from memory.workspaces.models import Workspace

_SEPARATORS = regex.compile(r"[\s*_]+|[-.+](?!\s)")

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
    for identifier in (folded(each).strip() for each in identifiers):
        if tokens := tokens_in(identifier):
            letters = sum(len(token.word) for token in tokens)
            shape = _Shape(len(tokens), letters, tokens[0].start, len(identifier) - tokens[-1].end)
            traces.append([*shape, _digest(workspace, identifier)])
        for form in sorted(phone_forms(identifier)):
            traces.append([*_Shape(0, len(form)), _digest(workspace, form)])
    return traces


class Traced:
    """Finds identifiers in text by their traces alone."""

    def __init__(self, workspace: Workspace, traces: Sequence[Trace]) -> None:
        self._workspace = workspace
        self._shapes = {_Shape(*map(int, trace[:-1])) for trace in traces}
        self._digests = {trace[-1] for trace in traces}

    def __bool__(self) -> bool:
        return bool(self._digests)

    def is_one(self, identifier: str) -> bool:
        return _digest(self._workspace, folded(identifier).strip()) in self._digests

    def spellings_in(self, text: str) -> set[str]:
        return {
            spelling
            for reading in readings(text)
            for spelling, form in _candidates(folded(reading), self._shapes)
            if _digest(self._workspace, form) in self._digests
        }


def erased_from(workspace: Workspace) -> Traced:
    """The identifiers of everyone whose erasure has begun."""
    ours = (line for line in ledger.entries() if line["workspace"] == workspace.id)
    erasures = (line for line in ours if line["kind"] == "erasure")
    return Traced(workspace, [trace for line in erasures for trace in line["traces"]])


def spellings(workspace: Workspace, traces: Sequence[Trace]) -> set[str]:
    """Each way in which the workspace's data still writes one of the traced identifiers."""
    traced = Traced(workspace, traces)
    return {
        spelling
        for row in (scan.rows(workspace.id) if traced else ())
        for text in filter(None, row.texts())
        for spelling in traced.spellings_in(text)
    }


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
                yield stretch, stretch
    for start, end, forms in phones_in(text):
        yield from ((text[start:end], form) for form in forms if _Shape(0, len(form)) in shapes)


def _digest(workspace: Workspace, text: str) -> str:
    return keyed_digest(workspace.digest_key, "trace", _SEPARATORS.sub("", text))
