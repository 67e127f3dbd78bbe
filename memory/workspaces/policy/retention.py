"""How long data is kept, and what the people in it are told."""

from datetime import date

from pydantic import Field

from memory.workspaces.policy.fields import Days, Notice, Section


class RetentionRules(Section):
    heading = "Keeping data, and privacy requests"

    keep_episode_days: Days = Field(
        default=0,
        title="Days to keep episodes",
        description="Episodes record what happened, such as a conversation. Older ones are "
        "deleted, unless under a legal hold. 0 keeps them until they are erased.",
    )
    keep_fact_days: Days = Field(
        default=0,
        title="Days to keep facts",
        description="Facts are single things that an agent knows, such as a customer's town. "
        "Older ones are deleted, unless under a legal hold. 0 keeps them until they "
        "are erased.",
    )
    keep_summary_days: Days = Field(
        default=0,
        title="Days to keep summaries",
        description="Summaries shorten earlier conversations. Older ones are deleted, unless "
        "under a legal hold. 0 keeps them until they are erased.",
    )
    keep_relation_days: Days = Field(
        default=0,
        title="Days to keep relations",
        description="Relations link two things, such as a person and an employer. Older ones "
        "are deleted, unless under a legal hold. 0 keeps them until they are "
        "erased.",
    )
    keep_run_days: Days = Field(
        default=0,
        title="Days to keep runs and their checkpoints",
        description="A run is one piece of an agent's work, and a checkpoint its saved state. "
        "Older ones are deleted, unless under a legal hold. 0 keeps them until they "
        "are erased.",
    )
    keep_proposal_days: Days = Field(
        default=0,
        title="Days to keep proposals that never applied",
        description="Those that were rejected or withdrawn, or that expired. Older ones are "
        "deleted, unless under a legal hold. 0 keeps them until they are erased.",
    )
    export_days: int = Field(
        default=14,
        ge=1,
        le=365,
        title="Days to keep a person's export",
        description="The copy of their data that is made for a privacy request is deleted after "
        "this.",
    )
    holidays: tuple[date, ...] = Field(
        default=(),
        max_length=1000,
        title="Public holidays",
        description="Write each as 2027-12-25. A privacy request that falls due on one is due "
        "the next working day.",
    )
    controller: Notice = Field(
        default="",
        title="Who is responsible for the data",
        description="Your organisation's name and contact, for the report that a person gets "
        "when they ask for their data. The GDPR calls this the controller.",
    )
    processing_purposes: Notice = Field(
        default="To let AI agents remember earlier conversations and work, and to oversee them.",
        title="Why you keep people's data",
        description="For the report that a person gets when they ask for their data.",
    )
    other_recipients: Notice = Field(
        default="",
        title="Who else gets people's data",
        description="For the same report. Name model providers and others, with the safeguards "
        "for any transfer abroad.",
    )

    def retention_days(self) -> dict[str, int]:
        kinds = ("episode", "fact", "summary", "relation", "run", "proposal")
        return {kind: getattr(self, f"keep_{kind}_days") for kind in kinds}
