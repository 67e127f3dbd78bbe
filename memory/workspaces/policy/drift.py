"""When an owner is told that an agent has changed."""

from pydantic import Field

from memory.workspaces.policy.fields import Days, Section, Share


class DriftRules(Section):
    heading = "Drift and alarms"

    drift_threshold: Share = Field(
        default=0.3,
        title="Drift threshold",
        description="Once a document's Goal Drift Index from its baseline reaches this, an alarm "
        "is raised and changes to it are high risk.",
    )
    reward_drop: Share = Field(
        default=0.05,
        title="Smallest drop in reward that raises an alarm",
        description="A version that is clearly this much worse gets a proposal to roll it back.",
    )
    judge_gap: Share = Field(
        default=0.1,
        title="Rise of the judge over tests and people that raises an alarm",
        description="The last week against the three weeks before it.",
    )
    false_alarms_per_year: float = Field(
        default=0.2,
        ge=0.001,
        le=12,
        title="False alarms a year, for each agent",
        description="Shared by the two alarms above. With more, real changes are caught sooner.",
    )
    queue_alarm_days: Days = Field(
        default=7,
        title="Days that a proposal may wait before an alarm",
        description="0 means no alarm.",
    )
    lowest_kappa: float = Field(
        default=0.4,
        ge=-1,
        le=1,
        title="Lowest agreement (Cohen's kappa) without an alarm",
        description="Between reviewers, and between the judge and people. -1 means no alarm.",
    )
    label_share: Share = Field(default=0.05, title="Share of runs that people are asked to score")
    stale_days: int = Field(
        default=30, ge=1, le=365, title="Days without use after which an entry is stale"
    )
