"""When an owner is told that an agent has changed."""

from pydantic import Field

from memory.workspaces.policy.fields import Days, Section, Share


class DriftRules(Section):
    heading = "Drift and alarms"

    drift_threshold: Share = Field(
        default=0.3,
        title="Drift limit",
        description="The drift index says how far a document is from its signed-off version, "
        "from 0 (the same) to 1 (all new). At this limit an alarm is raised, and "
        "changes to the document are high risk.",
    )
    reward_drop: Share = Field(
        default=0.05,
        title="Smallest drop in overall score that raises an alarm",
        description="The overall score, from 0 to 1, sums up the outcomes that are reported for "
        "runs. A version that is clearly this much worse gets a proposal to roll "
        "it back.",
    )
    judge_gap: Share = Field(
        default=0.1,
        title="Rise in a model's scores alone that raises an alarm",
        description="If a model scores runs this much better while tests and people do not, the "
        "agent may have learned to please it. The last week is compared with the "
        "three before.",
    )
    false_alarms_per_year: float = Field(
        default=0.2,
        ge=0.001,
        le=12,
        title="False alarms a year, for each agent",
        description="How often the two alarms about scores may go off by chance. 0.2 is once in "
        "five years. With more, real changes are caught sooner.",
    )
    queue_alarm_days: Days = Field(
        default=7,
        title="Days that a proposal may wait before an alarm",
        description="So that a queue that nobody reads is noticed. 0 means no alarm.",
    )
    lowest_kappa: float = Field(
        default=0.4,
        ge=-1,
        le=1,
        title="Lowest agreement beyond chance without an alarm",
        description="Between reviewers, and between a model's scores and people's. 1 is full "
        "agreement, and 0 is no better than chance (Cohen's kappa). -1 means no "
        "alarm.",
    )
    label_share: Share = Field(
        default=0.05,
        title="Share of runs that people are asked to score",
        description="Their scores show whether a model's can be trusted. 0.05 is 5%.",
    )
    stale_days: int = Field(
        default=30,
        ge=1,
        le=365,
        title="Days without use after which a rule is listed as stale",
        description="It is only listed, for someone to look at. Agents still get it.",
    )
