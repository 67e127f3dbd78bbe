"""What is fixed before a trial starts, and approved along with its text."""

from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from memory.formats.settings import Reward

#: Each runs from 0 to 1, and more is better. ``reported`` is the share of runs with an outcome.
Metric = Literal["reward", "test", "human", "judge", "metric", "reported"]
METRICS: tuple[Metric, ...] = get_args(Metric)

MOST_SHARE = 50
MOST_DAYS = 90
MOST_POINTS = 99


class TrialPlan(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    #: The percentage of subjects who get the candidate.
    share: Annotated[int, Field(ge=1, le=MOST_SHARE)]
    days: Annotated[int, Field(ge=1, le=MOST_DAYS)]
    #: By how many points in a hundred the candidate may fall short on each metric.
    guards: dict[Metric, Annotated[int, Field(ge=0, le=MOST_POINTS)]]
    #: Each agent's reward weights, so that the measure cannot change half-way.
    weights: dict[str, Reward] = {}
