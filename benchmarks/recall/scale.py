"""search in a full store / the same search in a store that holds one conversation"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle
from math import ceil
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.harness import Comparison, take_turns
from benchmarks.recall.filler import copy_records
from benchmarks.recall.locomo import Conversation, Question
from benchmarks.recall.store import DATABASES, SQLITE, Store, running_store

OTHER_SUBJECTS, AMONG_OTHERS = 100, 1.5
LARGE_SCOPE, IN_LARGE_SCOPE = 100_000, 5
MEGABYTES = 600
ROUNDS = 300

_LARGE = "large"


def measure(conversations: Sequence[Conversation]) -> Iterator[Comparison | Figure]:
    # The smallest is the quickest to search, which makes the ratios hardest to meet.
    conversation = min(conversations, key=lambda each: len(each.turns))
    for database in DATABASES:
        with running_store(database) as small, running_store(database) as full:
            yield from _compare(database, conversation, small, full)
            if database == SQLITE:
                yield from _memory(full)


def _compare(
    database: str, conversation: Conversation, small: Store, full: Store
) -> Iterator[Comparison | Figure]:
    turns, questions = conversation
    subject = turns[0].subject
    others = [f"other-{number}" for number in range(OTHER_SUBJECTS)]
    small.write_in_batches(turns)
    # One record each makes the subjects and their scopes.
    full.write_in_batches([*turns, *(turns[0]._replace(subject=s) for s in (*others, _LARGE))])
    for store in (small, full):
        store.wait_until_embedded()

    for other in others:
        copy_records(full, subject, other, times=1)
    what = f"{database}: {OTHER_SUBJECTS} other subjects"
    yield Comparison(what, *_interleaved(full, questions, small, questions), AMONG_OTHERS)

    copy_records(full, subject, _LARGE, times=ceil(LARGE_SCOPE / len(turns)))
    of_large = [question._replace(subject=_LARGE) for question in questions]
    cold = full.search(of_large[0]).seconds
    what = f"{database}: {LARGE_SCOPE:,} in one scope"
    yield Comparison(what, *_interleaved(full, of_large, small, questions), IN_LARGE_SCOPE)
    yield Figure(f"{database}: that scope's first search", cold, f"{cold:.2f} s")

    # For the peak of memory: the large scope is written to, and then the others push it out.
    full.write_in_batches([turn._replace(subject=_LARGE) for turn in turns])
    full.wait_until_embedded()
    for name in (_LARGE, *others, _LARGE):
        full.search(questions[0]._replace(subject=name))


def _interleaved(
    full: Store, of_full: Sequence[Question], small: Store, of_small: Sequence[Question]
) -> tuple[list[float], list[float]]:
    def ask_next(store: Store, waiting: Iterator[Question]) -> float:
        return store.search(next(waiting)).seconds

    cases = {
        "full": partial(ask_next, full, cycle(of_full)),
        "small": partial(ask_next, small, cycle(of_small)),
    }
    samples = take_turns(cases, rounds=ROUNDS, warm_up=10)
    return samples["full"], samples["small"]


def _memory(store: Store) -> Iterator[Figure]:
    if not Path("/proc/self/status").exists():
        print("  Memory is measured on Linux only.")
        return
    peaks = list(_peak_bytes(store.server.server.pid))
    total = sum(peaks) / 1e6
    shown = f"{total:.0f} MB in {len(peaks)} processes"
    yield Figure("the embedded server's peak memory", total, shown, at_most=MEGABYTES)


def _peak_bytes(pid: int) -> Iterator[int]:
    """The most that a process, and each of its descendants, has ever had resident."""
    process = Path("/proc", str(pid))
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    yield int(status["VmHWM"].split()[0]) * 1024
    for children in process.glob("task/*/children"):
        for child in children.read_text().split():
            yield from _peak_bytes(int(child))
