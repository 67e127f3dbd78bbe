"""Keyed digests of identifiers, by which mentions can be found after the identifiers are gone."""

from collections.abc import Iterable, Iterator, Sequence

import regex

from audit.digests import keyed_digest
from governance.compliance.rights import scanning
from memory.text.identifiers import folded, phone_forms, phones_in, tokens_in, without_prefix
from memory.workspaces.models import Workspace

#: The number of words (0 for a phone number), their total length, and the digest.
Trace = Sequence[int | str]

_SEPARATORS = regex.compile(r"[\s*_]+|[-.+](?!\s)")


def traces_of(workspace: Workspace, identifiers: Iterable[str]) -> list[Trace]:
    traces: list[Trace] = []
    for identifier in map(folded, identifiers):
        if tokens := tokens_in(identifier):
            core = identifier[tokens[0].start : tokens[-1].end]
            length = sum(len(token.word) for token in tokens)
            traces.append([len(tokens), length, _digest(workspace, core)])
        traces += (
            [0, len(form), _digest(workspace, form)]
            for form in sorted(phone_forms(identifier.strip()))
        )
    return traces


def spellings(workspace: Workspace, traces: Iterable[Trace]) -> set[str]:
    """Each way in which the workspace's data still writes one of the traced identifiers."""
    shapes = {(int(words), int(length)) for words, length, _ in traces}
    digests = {digest for _, _, digest in traces}
    return {
        spelling
        for row in (scanning.rows(workspace.id) if shapes else ())
        for text in row.texts()
        for spelling, form in _candidates(folded(text), shapes)
        if _digest(workspace, form) in digests
    }


def _candidates(text: str, shapes: set[tuple[int, int]]) -> Iterator[tuple[str, str]]:
    """Only stretches of the right shape are digested, which is most of the saving."""
    tokens = tokens_in(text)
    counts = {words for words, _ in shapes if words}
    for at, first in enumerate(tokens):
        for head in {first, without_prefix(first)}:
            for words in counts:
                run = [head, *tokens[at + 1 : at + words]]
                if (len(run), sum(len(token.word) for token in run)) in shapes:
                    yield text[head.start : run[-1].end], text[head.start : run[-1].end]
    for start, end, forms in phones_in(text):
        yield from ((text[start:end], form) for form in forms if (0, len(form)) in shapes)


def _digest(workspace: Workspace, text: str) -> str:
    return keyed_digest(workspace.digest_key, "trace", _SEPARATORS.sub("", text))
