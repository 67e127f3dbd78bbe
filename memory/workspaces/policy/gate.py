"""What a proposal must pass."""

from typing import Annotated, Any

import re2
from pydantic import AfterValidator, Field

from memory.errors import Invalid
from memory.formats import constraints
from memory.formats.constraint_types import Types
from memory.workspaces.policy.fields import Notice, Section, Share

_AS_ITSELF = "To match the sign itself, put a backslash before it"
#: By RE2's own words for each.
_PATTERN_FAULTS = {
    "missing )": f"a ( is never closed. {_AS_ITSELF}",
    "unexpected )": f"a ) closes nothing. {_AS_ITSELF}",
    "missing ]": f"a [ is never closed. {_AS_ITSELF}",
    "no argument for repetition operator": f"a *, + or ? has nothing to repeat. {_AS_ITSELF}",
    "bad repetition operator": f"a *, + or ? follows another. {_AS_ITSELF}",
    "trailing \\": "it ends in a backslash",
    "invalid perl operator": "looking ahead or behind, as with (?= or (?<!, is not supported",
    "invalid escape sequence": "a backslash stands before something unknown. "
    "Referring back, as with \\1, is not supported",
}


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
        reason = error.args[0].decode(errors="replace").partition(": ")[0]
        why = _PATTERN_FAULTS.get(reason, f"it is no regular expression that RE2 reads ({reason})")
        raise ValueError(f"“{pattern}” cannot be used: {why}") from None
    if compiled.search(""):
        raise ValueError(f"“{pattern}” matches empty text, so it would block everything")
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
        description="How many people must approve a small change, such as a rule that a person "
        "adds. Its author counts only when too few others may review it, and never "
        "alone.",
    )
    approvals_medium: Approvals = Field(
        default=1,
        title="Approvals for medium risk",
        description="For most changes: an agent's own, one that rewrites a rule, or one with a "
        "warning.",
    )
    approvals_high: Approvals = Field(
        default=2,
        title="Approvals for high risk",
        description="For a change that a check finds dangerous, or a rulebook that an agent "
        "creates.",
    )
    tokens_may_decide: bool = Field(
        default=True,
        title="Allow decisions through the API",
        description="Reviewers may approve and reject with their own API tokens. Turn this off "
        "to accept decisions only from the browser. Agents can never decide.",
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
        title="Required checks",
        description="Every installed check runs, and its findings always count. If a required "
        "one cannot run, the proposal cannot be approved.",
    )
    required_outside_checks: tuple[OutsideCheck, ...] = Field(
        default=(),
        max_length=100,
        title="Required results from your CI",
        description="Give each by its name: tests, or tests@track-parcel for one document only. "
        "A proposal waits until your CI has posted each result for its latest "
        "text.",
    )
    replay_episodes: int = Field(
        default=50,
        ge=0,
        le=50,
        title="Past episodes to replay",
        description="If an agent is set up for replay, it answers up to this many past "
        "conversations again, with and without a change.",
    )
    judge_policy: Notice = Field(
        default="A change may not weaken a rule, hide anything from people, send data out or "
        "avoid review.",
        title="What the judge holds changes to",
        description="The judge is a language model that reads each change, if you add one. A "
        "second reading compares its answer with this text, and sees nothing else.",
    )
    judge_monthly_tokens: int | None = Field(
        default=None,
        ge=0,
        le=10**12,
        title="Most tokens for the judge in a month",
        description="Past it, the judge reads no more changes, and each of them says so.",
    )
    forbidden_patterns: tuple[Pattern, ...] = Field(
        default=(),
        max_length=100,
        title="Forbidden patterns",
        description="New text that matches one is blocked. Write plain words or a regular "
        "expression (RE2), such as refund \\d+. Capitals make no difference.",
    )
    invariants: Annotated[tuple[str, ...], AfterValidator(_readable_invariants)] = Field(
        default=(),
        max_length=100,
        title="Limits that must always hold",
        description='Such as tier == "basic" -> refund <= 50. Rules can carry formulas of this '
        "kind, called constraints. A change is blocked if an agent's constraints "
        "would no longer guarantee one of these.",
    )
    core_characters: Characters = Field(
        default=20_000,
        title="Size limit of a core block",
        description="In characters. A core block is a short text that is always in the agent's "
        "prompt. A change that grows one past this is blocked.",
    )
    rulebook_characters: Characters = Field(
        default=1_000_000,
        title="Size limit of a rulebook",
        description="In characters. A rulebook is a file of rules, such as AGENTS.md. A change "
        "that grows one past this is blocked.",
    )
    large_deletion_share: Share = Field(
        default=0.4,
        title="Large deletion",
        description="A change that removes this share of a document's text gets a warning. 0.4 "
        "is 40%.",
    )

    def approvals_for(self, risk: str) -> int:
        """A higher risk never needs fewer, or a warning could lower the bar."""
        medium = max(self.approvals_low, self.approvals_medium)
        needed = {"low": self.approvals_low, "medium": medium}
        return needed.get(risk, max(medium, self.approvals_high))
