"""How long data is kept, and what its subjects are told."""

from datetime import date

from pydantic import Field

from memory.workspaces.policy.fields import Days, Notice, Section


class RetentionRules(Section):
    heading = "Retention and subject requests"

    keep_episode_days: Days = Field(
        default=0,
        title="Days to keep episodes",
        description="Older ones are deleted, unless under a legal hold. 0 means until erased.",
    )
    keep_fact_days: Days = Field(default=0, title="Days to keep facts")
    keep_summary_days: Days = Field(default=0, title="Days to keep summaries")
    keep_relation_days: Days = Field(default=0, title="Days to keep relations")
    keep_run_days: Days = Field(default=0, title="Days to keep runs and their checkpoints")
    keep_proposal_days: Days = Field(default=0, title="Days to keep proposals that never applied")
    export_days: int = Field(default=14, ge=1, le=365, title="Days to keep a subject's export")
    holidays: tuple[date, ...] = Field(
        default=(),
        max_length=1000,
        title="Public holidays",
        description="As 2027-12-25. A request that falls due on one is due the next working day.",
    )
    controller: Notice = Field(
        default="",
        title="Controller",
        description="Your organisation's name and contact, for the report that a subject gets.",
    )
    processing_purposes: Notice = Field(
        default="To let AI agents remember earlier conversations and work, and to oversee them.",
        title="Purposes of processing",
    )
    other_recipients: Notice = Field(
        default="",
        title="Other recipients",
        description="Such as model providers, with the safeguards for any transfer abroad.",
    )

    def retention_days(self) -> dict[str, int]:
        kinds = ("episode", "fact", "summary", "relation", "run", "proposal")
        return {kind: getattr(self, f"keep_{kind}_days") for kind in kinds}
