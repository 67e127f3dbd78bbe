"""reading awkward Markdown and finding changes / reading a plain rulebook of the same size"""

import time
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks import rulebooks
from benchmarks.harness import Comparison, take_turns
from memory.formats.changes import from_operations, from_text
from memory.formats.entries import Kind
from memory.formats.markdown import split
from memory.formats.merge import merge
from tests.formats.awkward import AWKWARD

#: Room for work that is merely heavier, but not for any that grows with the square of the size.
NOT_QUADRATIC = 20
A_FRACTION = 0.2


def measure() -> Iterator[Comparison]:
    for name, text in AWKWARD.items():
        yield _beside_a_plain_read(name, partial(split, text), len(text), NOT_QUADRATIC)

    text = rulebooks.generate(rulebooks.LARGE)
    live = merge(Kind.RULEBOOK, (), from_text(Kind.RULEBOOK, (), text)).entries
    all_edited = partial(from_text, Kind.RULEBOOK, live, text.replace(".\n", "!\n"))
    yield _beside_a_plain_read("an edit of every entry", all_edited, len(text), NOT_QUADRATIC)

    def edit_one() -> None:
        edit = {"op": "replace", "entry": live[len(live) // 2].id, "text": "- Another rule."}
        merge(Kind.RULEBOOK, live, from_operations(Kind.RULEBOOK, live, [edit]))

    yield _beside_a_plain_read("an edit of one entry", edit_one, len(text), A_FRACTION)


def _beside_a_plain_read(
    what: str, work: Callable[[], object], size: int, target: float
) -> Comparison:
    plain = partial(split, rulebooks.generate(size))
    cases = {"measured": partial(_seconds, work), "plain": partial(_seconds, plain)}
    samples = take_turns(cases, rounds=7, warm_up=1)
    return Comparison(what, samples["measured"], samples["plain"], target)


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began
