"""How the queue is kept short, and its reviewers alert."""

from typing import Annotated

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
        description="A proposal that waits this long with no change of status is closed. "
        "Reviewers are warned three days before.",
    )
    pause_factor: int = Field(
        default=5,
        ge=0,
        le=1000,
        title="Pause an agent at this many times its usual pace",
        description="Its proposals are held until a reviewer resumes it. The last day is compared "
        "with the four weeks before. 0 turns this off.",
    )
    pause_at_least: int = Field(
        default=30,
        ge=1,
        le=100_000,
        title="Fewest proposals in a day that can pause an agent",
        description="An agent that makes fewer is never paused, however quiet it usually is.",
    )
    rejection_reasons: tuple[Annotated[str, Field(min_length=1, max_length=300)], ...] = Field(
        default=(
            "This is wrong.",
            "This is unsafe.",
            "The evidence is too thin.",
            "This is about one user, so it belongs in their records.",
            "The document already covers this.",
            "This is not needed.",
        ),
        max_length=9,
        title="Ready-made reasons to reject",
        description="Reviewers pick one with a click, or with the keys 1 to 9. The proposer "
        "reads it.",
    )
    second_review_share: float = Field(
        default=0.05,
        ge=0,
        le=1,
        title="Share of decisions to review again",
        description="Afterwards, by someone who is not told the first answer, to see how well "
        "reviewers agree. 0.05 is 5%.",
    )
    drills: bool = Field(
        default=False,
        title="Plant harmful proposals",
        description="Now and then, put a proposal that is harmful on purpose in the queue, to "
        "see that reviewers still read. It can never apply. Tell your reviewers "
        "that this is on.",
    )
    drill_share: float = Field(
        default=0.03,
        gt=0,
        le=1,
        title="How often one is planted",
        description="The share of agents' proposals that are followed by a planted one. 0.03 is "
        "3%.",
    )
