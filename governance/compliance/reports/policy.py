"""A period's changes to the policy, rule by rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from governance.compliance.reports.period_log import PeriodLog
from memory.workspaces.policy_changes import RuleChange, changes
from memory.workspaces.selectors import policy_versions


@dataclass(frozen=True)
class PolicyChange:
    at: datetime
    by: str
    version: int
    rules: list[RuleChange]


def policy_changes(log: PeriodLog) -> Iterator[PolicyChange]:
    versions = policy_versions(log.actor)
    for event in log.during("policy.changed"):
        number = event.data["version"]
        rules = [RuleChange("This version is no longer kept", "", "")]
        if version := versions.filter(number=number).first():
            rules = changes(versions.filter(number__lt=number).first(), version)
        unchanged = [RuleChange("Saved with every rule as it was", "", "")]
        yield PolicyChange(event.at, log.name(event.actor), number, rules or unchanged)
