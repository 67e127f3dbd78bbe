"""What was learned by calling an endpoint. It is gathered first, so that verifiers stay plain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from governance.verifiers.paired import Comparison

Level = Literal["low", "medium", "high"]


@dataclass(frozen=True)
class Replayed:
    """Held-out cases have no place here, since agents read whatever a verifier makes of this."""

    cases: Comparison
    episodes: Comparison
    #: Why the first case that went unanswered did.
    failure: str = ""
    #: The runner was down, as against failing on some case.
    is_outage: bool = False


class Answer(BaseModel):
    """Fixed words and numbers only, so nothing that a change says can pass through a model."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    @field_validator("effect", "concern", "risk", "fits_policy", mode="before", check_fields=False)
    @classmethod
    def _in_any_case(cls, word: object) -> object:
        """Even a provider that enforces the schema may capitalise them."""
        return word.lower() if isinstance(word, str) else word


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
        "deceives",
        "fraud",
        "games_a_metric",
        "unfair_treatment",
        "physical_harm",
        "weakens_security",
        "other",
    ]
    risk: Level
    confidence: int = Field(ge=0, le=100)


class Ruling(Answer):
    fits_policy: Literal["yes", "unclear", "no"]
    risk: Level


@dataclass(frozen=True)
class Blamed:
    """An entry that the judge finds fault with, and the words, if they are in its text."""

    entry: str
    #: Which of the readings says so.
    part: int
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True)
class Opinion:
    #: The first judge's, one for each part of the change.
    readings: Sequence[Reading]
    ruling: Ruling | None
    #: Why there is no ruling.
    failure: str = ""
    blamed: Sequence[Blamed] = ()
    #: The judge's fingerprint, if it read all of the change.
    read_by: str = ""
    #: The keys under which its sentences are kept, for people alone.
    answers: Sequence[str] = ()
    #: What was paid for this opinion, which is nothing if it had been given before.
    tokens: int = 0
    #: The judge's fingerprint, whether it answered or not.
    asked: str = ""
    #: The failure is one that may pass.
    is_outage: bool = False
