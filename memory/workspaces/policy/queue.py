"""How the queue is kept short, and its reviewers alert."""

from pydantic import Field

from memory.workspaces.policy.fields import Section


class QueueRules(Section):
    heading = "The queue"

    open_proposals_per_agent: int = Field(
        default=200,
        ge=1,
        le=100_000,
        title="Open proposals per agent",
        description="An agent with this many cannot propose until some are closed.",
    )
    proposal_expiry_days: int = Field(
        default=30,
        ge=1,
        le=3650,
        title="Days until a proposal expires",
        description="A proposal that waits this long with no change of status is closed.",
    )
