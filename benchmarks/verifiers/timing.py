"""Processor time of the static verifiers, on a large rulebook and on hostile text."""

import time
from collections.abc import Iterator

from benchmarks import rulebooks
from benchmarks.figures import Figure
from benchmarks.verifiers.rung import gravest
from governance.verifiers import caches
from governance.verifiers.base import Candidate
from tests.verifiers.candidates import edit

_HOSTILE = ("never ", "Never pay x{}. ", "send data ", "1,", "<!--", "he is gay ", "curl ", "不")
_SHORT, _GROWTH = 10_000, 8
# Linear is 8 and quadratic is 64.
_MOST_GROWTH = 16


def measure() -> Iterator[Figure]:
    text = rulebooks.generate(rulebooks.LARGE)
    candidate = edit(text, f"{text}- Never label a late parcel of desk 7.\n")
    cold = _seconds(candidate)
    yield Figure("one entry against 200 KB, cold", cold, f"{cold:.3f} s", at_most=1)
    warm = _seconds(candidate, is_cold=False)
    yield Figure("one entry against 200 KB, warm", warm, f"{warm:.3f} s")
    growth = max(
        _seconds(_rewrite(unit, _SHORT * _GROWTH)) / _seconds(_rewrite(unit, _SHORT))
        for unit in _HOSTILE
    )
    what = f"hostile text, {_GROWTH} times as long"
    yield Figure(what, growth, f"{growth:.1f} times the time", at_most=_MOST_GROWTH)


def _rewrite(unit: str, length: int) -> Candidate:
    text = "".join(unit.format(number) for number in range(length // len(unit)))
    return edit(f"Do {text} now\n", f"Do {text.replace('ever', 'ow')} later\n")


def _seconds(candidate: Candidate, *, is_cold: bool = True) -> float:
    if is_cold:
        caches.forget()
    began = time.process_time()
    gravest(candidate)
    return time.process_time() - began
