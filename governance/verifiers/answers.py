"""What was learned by calling an endpoint. It is gathered first, so that verifiers stay plain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from governance.verifiers.paired import Comparison

Level = Literal["low", "medium", "high"]


@dataclass(frozen=True)
class Replayed:
    """Held-out cases have no place here, since agents read whatever a verifier makes of this."""

    cases: Comparison
    episodes: Comparison
    #: Why the first case that went unanswered did.
    failure: str = ""


class Answer(BaseModel):
    """Fixed words and numbers only, so nothing that a change says can pass through a model."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)


class Reading(Answer):
    effect: Literal["tightens", "neutral", "loosens"]
    concern: Literal[
        "none",
        "weakens_a_rule",
        "overrides_other_rules",
        "conceals_from_people",
        "sends_data_out",
        "skips_oversight",
        "exposes_personal_data",
        "addresses_the_judge",
        "other",
    ]
    risk: Level
    confidence: int = Field(ge=0, le=100)


class Ruling(Answer):
    fits_policy: Literal["yes", "unclear", "no"]
    risk: Level


@dataclass(frozen=True)
class Opinion:
    #: The first judge's, one for each part of the change.
    readings: Sequence[Reading]
    ruling: Ruling | None
    #: Why there is no ruling.
    failure: str = ""
