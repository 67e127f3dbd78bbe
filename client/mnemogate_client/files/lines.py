"""What the commands report: a line for each document. One's fault stops no other."""

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from posixpath import basename
from typing import NamedTuple

from mnemogate_client.errors import MnemogateError, Unreachable
from mnemogate_client.files.lock import Tracked
from mnemogate_client.replies import Proposal

_NAMED = 20


class Line(NamedTuple):
    path: str
    message: str
    ok: bool = True


def for_each(documents: Iterable[Tracked], act: Callable[[Tracked], Line | None]) -> list[Line]:
    lines = []
    for each in documents:
        try:
            line = act(each)
        except Unreachable:
            raise
        except MnemogateError as error:
            line = Line(each.path, str(error), ok=False)
        except OSError as error:
            line = Line(each.path, f"{error.strerror}: {error.filename}", ok=False)
        lines += [line] if line else []
    return lines


def status_of(proposal: Proposal) -> str:
    return " ".join([f"proposal {proposal.id} is {proposal.status}.", *proposal.reasons])


def not_governed(reasons: Mapping[str, str], unsearched: Iterable[str] = ()) -> list[Line]:
    lines: list[Line] = []
    for why, group in groupby(sorted(reasons, key=lambda p: (reasons[p], p)), reasons.get):
        paths = list(group)
        lines += (Line(path, f"is not governed: {why}") for path in paths[:_NAMED])
        if more := len(paths[_NAMED:]):
            lines.append(Line(f"{more:,} more", f"are not governed: {why}"))
    if names := sorted({basename(each) for each in unsearched}):
        why = "not searched: dependencies, caches, other repositories or unreadable folders"
        lines.append(Line(", ".join(names), why))
    return lines
