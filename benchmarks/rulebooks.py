"""Made-up rulebooks of any size, the same on every run."""

import random
from itertools import count

from tests.support.team import Json, LiveCaller

SMALL, LARGE = 2_000, 200_000

_VERBS = ("Review", "Record", "Summarise", "Compare", "Label", "Update", "Explain", "Sort")
_THINGS = ("invoice", "ticket", "parcel", "draft", "report", "order", "schedule", "estimate")
_QUALITIES = ("open", "late", "new", "large", "regional", "weekly", "shared", "seasonal")
_OCCASIONS = (
    "before the end of the day",
    "when a customer asks about it",
    "after the carrier has answered",
    "and note the result in `notes.md`",
    "with the **latest** price list at hand",
)
_RULES_PER_SECTION = 12


def generate(size: int) -> str:
    """Sections of one-line rules, no two alike, until there are this many bytes."""
    pick = random.Random(0).choice
    text = "# Working rules\n"
    for number in count():
        if len(text) >= size:
            break
        if number % _RULES_PER_SECTION == 0:
            text += f"\n## Section {number // _RULES_PER_SECTION + 1}\n\n"
        thing = f"{pick(_QUALITIES)} {pick(_THINGS)}"
        text += f"- {pick(_VERBS)} each {thing} of desk {number} {pick(_OCCASIONS)}.\n"
    return text


def publish(agent: LiveCaller) -> dict[int, Json]:
    """A live rulebook of each size."""
    return {
        size: agent.team.document(agent, f"rules-{size}", text=generate(size))
        for size in (SMALL, LARGE)
    }
