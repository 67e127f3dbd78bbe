"""What a proposal must pass."""

from typing import Annotated, Any

import re2
from pydantic import AfterValidator, Field

from memory.errors import Invalid
from memory.formats import constraints
from memory.formats.constraint_types import Types
from memory.workspaces.policy.fields import Notice, Section, Share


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


class GateRules(Section):
    heading = "Approvals and checks"

    approvals_low: Approvals = Field(
        default=1,
        title="Approvals for low risk",
        description="How many people must approve. The proposal's author counts only when too few "
        "others may review it, and never alone.",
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
    judge_monthly_tokens: int | None = Field(
        default=None,
        ge=0,
        le=10**12,
        title="Most tokens for the judge in a month",
        description="Past it, changes go unread by the judge, and say so. Empty means no cap.",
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

    def approvals_for(self, risk: str) -> int:
        """A higher risk never needs fewer, or a warning could lower the bar."""
        medium = max(self.approvals_low, self.approvals_medium)
        needed = {"low": self.approvals_low, "medium": medium}
        return needed.get(risk, max(medium, self.approvals_high))
