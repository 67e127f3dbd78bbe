"""From an owner's answers to the least memory that will do. Plain values, no Django."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

FEWEST_YESES = 4

QUESTIONS = {
    "users_return": "Do its users return?",
    "state_changes": "Does their state change between visits?",
    "ground_truth": "Do you learn within weeks whether it was right?",
    "errors_cost": "Do its errors cost more than the memory would?",
    "five_visits": "Do users return five times or more?",
    "can_audit": "Can you audit and redact what it keeps?",
}


class Tier(NamedTuple):
    name: str
    title: str
    #: The kinds of memory that it adds to the tiers below.
    kinds: tuple[str, ...]
    #: How the tier below fails, which alone is a reason to climb to this one.
    failure: str
    step: str


SCRATCHPAD, *LADDER = (
    Tier("scratchpad", "Scratchpad", (), "", "Keep working state in the run's scratchpad."),
    Tier(
        "summary",
        "Summary",
        ("summary",),
        "A scratchpad is not enough: what it needs is gone when the run ends.",
        "Write a summary for the person as each run ends.",
    ),
    Tier(
        "episodes",
        "Episodes",
        ("episode",),
        "Summaries are not enough: they lose details that matter later.",
        "Write an episode for each run, with the person's id and its source.",
    ),
    Tier(
        "recall",
        "Vector recall",
        (),
        "The latest episodes are not enough: the one that matters is old, or worded otherwise.",
        "Start each run with a query, so that episodes are recalled by meaning.",
    ),
    Tier(
        "facts",
        "Facts",
        ("fact",),
        "Recall is not enough: it brings back values that have since changed.",
        "Write values that change as keyed facts, so that the new supersedes the old.",
    ),
    Tier(
        "graph",
        "Graph",
        ("relation", "setting"),
        "Facts are not enough: answers depend on chains of them.",
        "Have a graph schema approved, then write relations.",
    ),
    Tier(
        "core",
        "Self-edited core",
        ("core",),
        "A graph is not enough: it must keep some things current in every prompt.",
        "Lock what must never change, then let it propose edits to its core blocks.",
    ),
)
#: A learning loop cites episodes as evidence, whether or not the agent recalls them.
LOOP_KINDS = ("episode", "rulebook", "skill", "setting", "file")


@dataclass(frozen=True, kw_only=True)
class Answers:
    must_remember: bool = False
    must_improve: bool = False
    #: The questions that were answered yes.
    yeses: Collection[str] = ()
    #: The tiers whose ``failure`` has been seen.
    failures: Collection[str] = ()
    signal: str = ""


@dataclass(frozen=True)
class Advice:
    reasons: tuple[str, ...]
    tiers: tuple[Tier, ...] = (SCRATCHPAD,)
    has_loop: bool = False

    @property
    def kinds(self) -> list[str]:
        of_tiers = [kind for tier in self.tiers for kind in tier.kinds]
        return list(dict.fromkeys([*of_tiers, *(LOOP_KINDS if self.has_loop else ())]))

    @property
    def headline(self) -> str:
        if not self.kinds:
            return "No store"
        return self.tiers[-1].title + (", with a learning loop" if self.has_loop else "")


def advise(answers: Answers) -> Advice:
    if not (answers.must_remember or answers.must_improve):
        return Advice(("It need neither remember nor improve, so a prompt and a scratchpad do.",))
    yeses = len(QUESTIONS.keys() & set(answers.yeses))
    score = f"You answered yes to {yeses} of the {len(QUESTIONS)} questions."
    if yeses < FEWEST_YESES:
        return Advice((f"{score} Under {FEWEST_YESES}, a store costs more than it gives.",))

    climbed = tuple(takewhile(lambda tier: tier.name in answers.failures, LADDER))
    has_loop = answers.must_improve and bool(answers.signal.strip())
    reasons = [score, _on_the_climb(climbed, answers.failures)]
    if has_loop:
        reasons.append("It must improve and has a feedback signal, so it gets a learning loop.")
    elif answers.must_improve:
        reasons.append(
            "No learning loop: you named no feedback signal. Without one, nothing tells an "
            "improvement from a change."
        )
    return Advice(tuple(reasons), (SCRATCHPAD, *climbed), has_loop)


def _on_the_climb(climbed: tuple[Tier, ...], failures: Collection[str]) -> str:
    top = (SCRATCHPAD, *climbed)[-1].title.lower()
    above = LADDER[len(climbed) :]
    if not above:
        return "Every simpler kind of memory has failed, so it needs them all."
    if any(tier.name in failures for tier in above):
        return f"The advice stops at {top}, which has not failed. No step is skipped."
    return f"Stay at {top} until you see it fail."
