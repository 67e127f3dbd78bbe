"""What must hold before a proposal applies. The review page shows what the gate enforces."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from django.template.defaultfilters import pluralize

from governance.proposals.checks import ci
from governance.proposals.models import (
    Check,
    CheckStatus,
    Decision,
    Finding,
    Proposal,
    Status,
    Verdict,
)
from governance.proposals.selectors.examined import Examiners
from governance.verifiers.base import Severity
from governance.verifiers.judge import Judge
from memory.workspaces.policy import BrokenPolicy, Policy


class State(StrEnum):
    MET = "met"
    OVERRIDDEN = "overridden"
    PENDING = "pending"
    UNMET = "unmet"
    ERRORED = "errored"


@dataclass(frozen=True)
class Requirement:
    name: str
    state: State
    detail: str
    #: Other people's decisions settle it, so it does not stop one more approval being given.
    awaits_people: bool = False

    @property
    def holds(self) -> bool:
        return self.state in (State.MET, State.OVERRIDDEN)


@dataclass(frozen=True)
class GateStatus:
    """Where a proposal stands. Give it one from ``selectors.reviewed``, and it makes no queries."""

    proposal: Proposal

    @cached_property
    def checks(self) -> list[Check]:
        """The worst first."""
        order = CheckStatus.values.index
        return sorted(
            self.proposal.current.checks.all(), key=lambda c: (order(c.status), c.verifier)
        )

    @cached_property
    def findings(self) -> list[Finding]:
        return [finding for check in self.checks for finding in check.findings.all()]

    @cached_property
    def waived(self) -> set[str]:
        return {waiver.finding for waiver in self.proposal.waivers.all()}

    @property
    def blocks(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == Severity.BLOCK]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == Severity.WARN]

    @property
    def open_warnings(self) -> list[Finding]:
        return [finding for finding in self.warnings if finding.key not in self.waived]

    @property
    def approvals(self) -> list[Decision]:
        """Those that count: of this revision, by people who may still review it."""
        return [
            decision
            for decision in self._live(Verdict.APPROVE)
            if decision.revision_id == self.proposal.current_id
            and (getattr(decision, "entitled") or not self.proposal.is_open)  # noqa: B009
        ]

    @property
    def approvals_needed(self) -> int:
        workspace = self.proposal.workspace
        if workspace.solo:
            return 1
        needed = workspace.policy.approvals_for(self.proposal.risk)
        by_author = any(getattr(each, "by_author") for each in self.approvals)  # noqa: B009
        # An author may make up the number, but is never the only one.
        return max(needed, 2) if by_author and not self.proposal.agent_id else needed

    @property
    def objections(self) -> list[Decision]:
        """A new revision does not clear these: their reviewer or an admin must."""
        return self._live(Verdict.REQUEST_CHANGES)

    @cached_property
    def requirements(self) -> list[Requirement]:
        try:
            policy = self.proposal.workspace.policy
        except BrokenPolicy as broken:
            return [Requirement("policy", State.ERRORED, broken.detail)]
        found = [
            self._checks(policy),
            self._warnings(),
            self._agent(),
            self._trial(),
            self._objections(),
        ]
        return [*filter(None, found), self._approvals()]

    @property
    def obstacles(self) -> list[Requirement]:
        """What stops anyone from approving."""
        return [each for each in self.requirements if not each.holds and not each.awaits_people]

    @property
    def is_met(self) -> bool:
        return all(requirement.holds for requirement in self.requirements)

    def _live(self, verdict: Verdict) -> list[Decision]:
        decisions = self.proposal.decisions.all()
        return [each for each in decisions if each.verdict == verdict and each.ended_at is None]

    def _checks(self, policy: Policy) -> Requirement:
        def having(status: CheckStatus) -> list[str]:
            return [check.verifier for check in self.checks if check.status == status]

        if failed := having(CheckStatus.FAILED):
            return Requirement("checks", State.UNMET, f"Blocked by {', '.join(failed)}")
        from_outside = ci.required(self.proposal, policy)
        required = {*policy.required_verifiers, *from_outside}
        if errored := [name for name in having(CheckStatus.ERRORED) if name in required]:
            return Requirement(
                "checks", State.ERRORED, f"Required, but errored: {', '.join(errored)}"
            )
        if unready := [c.verifier for c in self.checks if c.lacks_setup and c.verifier in required]:
            detail = f"Required, but not set up: {', '.join(unready)}. Set it up, then run it again"
            return Requirement("checks", State.UNMET, detail)
        if Judge.name in required and self._is_judge_unfit():
            detail = "A judge is required, and an unfit one read this. Run it again with another"
            return Requirement("checks", State.UNMET, detail)
        posted = {check.verifier for check in self.checks}
        unposted = [name for name in from_outside if name not in posted]
        if pending := having(CheckStatus.PENDING) + unposted:
            return Requirement("checks", State.PENDING, f"Waiting for {', '.join(pending)}")
        if len(having(CheckStatus.SKIPPED)) == len(self.checks):
            return Requirement("checks", State.MET, "No check was run")
        return Requirement("checks", State.MET, "Required checks ran, and none blocks")

    def _is_judge_unfit(self) -> bool:
        figures = [check.figures for check in self.checks if check.verifier == Judge.name]
        examiners = Examiners(self.proposal.workspace)
        return self.proposal.is_open and any(map(examiners.is_by_unfit_judge, figures))

    def _warnings(self) -> Requirement | None:
        if count := len(self.open_warnings):
            detail = f"{count} warning{pluralize(count)} to waive, with a reason"
            return Requirement("warnings", State.UNMET, detail)
        if count := len(self.warnings):
            return Requirement(
                "warnings", State.OVERRIDDEN, f"{count} warning{pluralize(count)} waived"
            )
        return None

    def _agent(self) -> Requirement | None:
        agent = self.proposal.agent if self.proposal.is_open else None
        if agent and agent.suspended_at:
            return Requirement("agent", State.UNMET, "The agent that proposed this is suspended")
        if (pause := getattr(agent, "pause", None)) and pause.resumed_at is None:
            detail = (
                "The agent's pace jumped, so its proposals are held until a reviewer resumes it"
            )
            return Requirement("agent", State.UNMET, detail)
        return None

    def _trial(self) -> Requirement | None:
        proposal = self.proposal
        is_to_start = (
            proposal.current.trial and proposal.is_open and proposal.status != Status.ON_TRIAL
        )
        if is_to_start and proposal.document and proposal.document.trial:
            return Requirement(
                "trial", State.UNMET, "Another trial on this document must end first"
            )
        return None

    def _objections(self) -> Requirement | None:
        if count := len(self.objections):
            detail = f"{count} objection{pluralize(count, ' stands,s stand')}"
            return Requirement("objections", State.UNMET, detail, awaits_people=True)
        return None

    def _approvals(self) -> Requirement:
        given, needed = len(self.approvals), self.approvals_needed
        return Requirement(
            "approvals",
            State.MET if given >= needed else State.UNMET,
            f"{given} of {needed} approval{pluralize(needed)}",
            awaits_people=True,
        )
