"""A workspace's rules for the gate, as a plain value. No Django, so verifiers can read it."""

from typing import Any, ClassVar

from pydantic import ValidationError

from memory.errors import Conflict, Invalid
from memory.workspaces.policy.access import AccessRules
from memory.workspaces.policy.drift import DriftRules
from memory.workspaces.policy.fields import Section
from memory.workspaces.policy.gate import OUTSIDE_CHECK, GateRules, compile_pattern
from memory.workspaces.policy.queue import QueueRules
from memory.workspaces.policy.retention import RetentionRules

__all__ = ["OUTSIDE_CHECK", "BrokenPolicy", "Policy", "compile_pattern", "with_defaults"]


class BrokenPolicy(Conflict):
    default_code = "broken-policy"


class Policy(GateRules, QueueRules, DriftRules, RetentionRules, AccessRules):
    #: The rules that most teams set, which the page shows first.
    main_rules: ClassVar[tuple[str, ...]] = (
        "approvals_low",
        "approvals_medium",
        "approvals_high",
        "forbidden_patterns",
    )

    @classmethod
    def sections(cls) -> list[type[Section]]:
        return [base for base in cls.__bases__ if issubclass(base, Section)]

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


def with_defaults(rules: object) -> dict[str, Any]:
    """Stored rules over the defaults, unchecked. For showing and mending, never for the gate."""
    return Policy().model_dump(mode="json") | (rules if isinstance(rules, dict) else {})
