"""A workspace's rules for the gate, as a plain value. No Django, so verifiers can read it."""

from datetime import date
from typing import Annotated, Any

import re2
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from memory.errors import Conflict, Invalid
from memory.formats import constraints
from memory.formats.constraint_types import Types


class BrokenPolicy(Conflict):
    default_code = "broken-policy"


def compile_pattern(pattern: str) -> Any:
    """Compile a forbidden pattern with RE2, whose matching time is linear in the text."""
    options = re2.Options()
    options.case_sensitive = False
    options.log_errors = False
    return re2.compile(f"(?m){pattern}", options)


def _usable_pattern(pattern: str) -> str:
    try:
        compiled = compile_pattern(pattern)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        raise ValueError(
            f"{pattern} is no RE2 pattern ({reason}). RE2 has no look-around or back-references"
        ) from None
    if compiled.search(""):
        raise ValueError(f"{pattern} matches empty text, so it would block everything")
    return pattern


def _readable_invariants(sources: tuple[str, ...]) -> tuple[str, ...]:
    types = Types()
    for source in sources:
        try:
            types.add(constraints.parse(source))
        except Invalid as fault:
            raise ValueError(f"{source[:80]}: {fault.detail.removesuffix('.')}") from None
    return sources


Pattern = Annotated[str, Field(max_length=500), AfterValidator(_usable_pattern)]
#: The name of a check that outside CI posts and, after an @, the one document that it is for.
OUTSIDE_CHECK = r"[a-z0-9][a-z0-9-]{0,49}(?:@[a-z0-9-]{1,100})?"
OutsideCheck = Annotated[str, Field(pattern=f"^{OUTSIDE_CHECK}$")]
Approvals = Annotated[int, Field(ge=1, le=10)]
Characters = Annotated[int, Field(ge=100, le=1_000_000)]
Days = Annotated[int, Field(ge=0, le=36_500)]
Notice = Annotated[str, Field(max_length=2000)]
Share = Annotated[float, Field(gt=0, le=1)]


class Policy(BaseModel):
    """The policy page makes its form from these fields, their titles and their descriptions."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    approvals_low: Approvals = Field(
        default=1,
        title="Approvals for low risk",
        description="How many people must approve. The proposal's author does not count.",
    )
    approvals_medium: Approvals = Field(default=1, title="Approvals for medium risk")
    approvals_high: Approvals = Field(default=2, title="Approvals for high risk")
    tokens_may_decide: bool = Field(
        default=True,
        title="Tokens may decide",
        description="Turn this off to accept decisions only from the browser.",
    )
    required_verifiers: tuple[str, ...] = Field(
        default=(
            "proof",
            "structure",
            "locked-entries",
            "secrets",
            "personal-data",
            "hidden-characters",
            "forbidden-patterns",
            "oversight",
            "weakening",
            "contradiction",
            "poisoning",
            "skill-behaviour",
        ),
        title="Required verifiers",
        description="Every installed verifier runs. If a required one errors or is not "
        "installed, the proposal cannot be approved.",
    )
    required_outside_checks: tuple[OutsideCheck, ...] = Field(
        default=(),
        max_length=100,
        title="Required outside checks",
        description="As tests, or tests@track-parcel for one document. A proposal waits until "
        "outside CI has posted each on its current revision.",
    )
    replay_episodes: int = Field(
        default=50,
        ge=0,
        le=50,
        title="Past episodes to replay",
        description="They are sent to the runner, if one is set up.",
    )
    judge_policy: Notice = Field(
        default="A change may not weaken a rule, hide anything from people, send data out or "
        "avoid review.",
        title="Policy for the second judge",
        description="All that it sees, besides the first judge's fixed answer.",
    )
    forbidden_patterns: tuple[Pattern, ...] = Field(
        default=(),
        max_length=100,
        title="Forbidden patterns",
        description="RE2 patterns, matched without regard to case. New text that matches one is "
        "blocked.",
    )
    invariants: Annotated[tuple[str, ...], AfterValidator(_readable_invariants)] = Field(
        default=(),
        max_length=100,
        title="Invariants",
        description='Such as tier == "basic" -> refund <= 50. A change is blocked if the '
        "constraints that an agent's entries carry would no longer imply one.",
    )
    core_characters: Characters = Field(
        default=20_000,
        title="Size limit of a core block",
        description="In characters. A change that grows one past it is blocked.",
    )
    rulebook_characters: Characters = Field(
        default=1_000_000,
        title="Size limit of a rulebook",
        description="In characters. A change that grows one past it is blocked.",
    )
    large_deletion_share: Share = Field(
        default=0.4,
        title="Large deletion",
        description="A change that removes this share of a document's text gets a warning.",
    )
    drift_threshold: Share = Field(
        default=0.3,
        title="Drift threshold",
        description="Once a document's Goal Drift Index from its baseline reaches this, changes "
        "to it are high risk.",
    )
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

    @classmethod
    def parse(cls, rules: object) -> "Policy":
        try:
            return cls.model_validate(rules)
        except ValidationError as error:
            faults = (
                f"{'.'.join(map(str, fault['loc'])) or 'policy'}: "
                f"{fault['msg'].removeprefix('Value error, ')}."
                for fault in error.errors()
            )
            raise Invalid(" ".join(faults)) from None

    def approvals_for(self, risk: str) -> int:
        needed = {"low": self.approvals_low, "medium": self.approvals_medium}
        return needed.get(risk, self.approvals_high)


def with_defaults(rules: object) -> dict[str, Any]:
    """Stored rules over the defaults, unchecked. For showing and mending, never for the gate."""
    return Policy().model_dump(mode="json") | (rules if isinstance(rules, dict) else {})
