"""When an owner is told that an agent has changed."""

from pydantic import Field

from memory.workspaces.policy.fields import Section, Share


class DriftRules(Section):
    heading = "Drift and alarms"

    drift_threshold: Share = Field(
        default=0.3,
        title="Drift threshold",
        description="Once a document's Goal Drift Index from its baseline reaches this, changes "
        "to it are high risk.",
    )
