"""A workspace's rules for the gate, as a plain value. No Django, so verifiers can read it."""

from typing import Annotated, Any

import re2
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from memory.errors import Conflict, Invalid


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


Pattern = Annotated[str, Field(max_length=500), AfterValidator(_usable_pattern)]
Approvals = Annotated[int, Field(ge=1, le=10)]


class Policy(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    approvals_low: Approvals = 1
    approvals_medium: Approvals = 1
    approvals_high: Approvals = 2
    tokens_may_decide: bool = True
    required_verifiers: tuple[str, ...] = (
        "structure",
        "locked-entries",
        "secrets",
        "personal-data",
        "hidden-characters",
        "forbidden-patterns",
        "oversight",
    )
    forbidden_patterns: Annotated[tuple[Pattern, ...], Field(max_length=100)] = ()
    core_characters: Annotated[int, Field(ge=100, le=1_000_000)] = 20_000
    rulebook_characters: Annotated[int, Field(ge=100, le=1_000_000)] = 1_000_000
    large_deletion_share: Annotated[float, Field(gt=0, le=1)] = 0.4
    drift_threshold: Annotated[float, Field(gt=0, le=1)] = 0.3
    open_proposals_per_agent: Annotated[int, Field(ge=1, le=100_000)] = 200
    proposal_expiry_days: Annotated[int, Field(ge=1, le=3650)] = 30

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
