"""The design sheet: the advice, worked out against what the workspace has set up."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Q

from governance.evaluation import selectors as evaluation
from governance.evaluation.models import Use
from governance.learning.advisor import selectors
from governance.learning.advisor.advice import Advice, Answers, advise
from governance.learning.advisor.risks import Risk, SetUp, risks
from memory.documents import selectors as documents
from memory.documents.models import Document, Entry
from memory.runs.models import Outcome
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent, MemoryKind

LATEST_RUNS = 1_000

_SHAPES: dict[str, str] = {
    MemoryKind.SUMMARY: "text, person, source, what it derives from",
    MemoryKind.EPISODE: "text, person, run, source, when it occurred",
    MemoryKind.FACT: "key, text, person, source, expiry",
    MemoryKind.RELATION: "from, type, to, person, source",
    MemoryKind.RULEBOOK: "Markdown, one rule an entry",
    MemoryKind.CORE: "Markdown, for everyone or about one person",
    MemoryKind.SKILL: "a folder with SKILL.md",
    MemoryKind.SETTING: "JSON: weights, or the graph schema",
    MemoryKind.FILE: "a coding tool's settings, subagent or command, byte for byte",
}


class Store(NamedTuple):
    name: str
    shape: str
    kept: str


@dataclass(frozen=True)
class Sheet:
    answers: Answers
    setup: SetUp

    @cached_property
    def advice(self) -> Advice:
        return advise(self.answers)

    @property
    def stores(self) -> list[Store]:
        lasting = (
            Store(MemoryKind(kind).label.capitalize(), _SHAPES[kind], self._kept(kind))
            for kind in self.advice.kinds
        )
        return [Store("Scratchpad", "JSON, for one run", self._kept("run")), *lasting]

    @property
    def gates(self) -> list[str]:
        setup, policy = self.setup, self.setup.policy
        needed = ", ".join(
            f"{setup.approvals(each)} for {each}" for each in ("low", "medium", "high")
        )
        gates = [
            f"Approvals: {needed} risk.",
            f"Required checks: {', '.join(policy.required_verifiers) or 'none'}.",
            f"Limits that must always hold: {len(policy.invariants)}.",
            f"Locked entries: {setup.locked_entries}.",
            f"At most {policy.open_proposals_per_agent} of its proposals may be open.",
        ]
        if policy.required_outside_checks:
            gates.append(f"Outside checks: {', '.join(policy.required_outside_checks)}.")
        return gates

    @property
    def evaluation(self) -> list[str]:
        setup = self.setup
        plan = [
            f"Keep test cases, and hold some out from the agent. It has {setup.cases} now, "
            f"{setup.held_out_cases} held out.",
            "Score it with no memory first. That is the figure to beat.",
        ]
        if self.advice.kinds:
            plan.append("Score it again after each step, and undo a step that does not raise it.")
        if self.advice.has_loop:
            plan.append("Report an outcome for every run, with the entries that it used.")
            plan.append("Try a doubtful change on a share of users before adopting it.")
        return plan

    @property
    def build_order(self) -> list[str]:
        steps = [tier.step for tier in self.advice.tiers]
        if self.advice.has_loop:
            steps.append(
                "Report the feedback signal as outcomes, and write an episode in each run."
            )
            if not self.setup.has_runner:
                steps.append("Set up a runner, so that each change is replayed before review.")
            steps.append("Draft rules from past runs. Schedule that once they are worth reading.")
        return steps

    @property
    def risks(self) -> list[Risk]:
        return risks(self.setup)

    def _kept(self, kind: str) -> str:
        days = self.setup.policy.retention_days().get(kind)
        if days is None:
            return "every version"
        return f"{days} day{'s' * (days > 1)}" if days else "until erased"


def sheet_of(actor: Actor, agent: Agent) -> Sheet:
    return Sheet(selectors.answers(actor, agent), _setup(actor, agent))


def _setup(actor: Actor, agent: Agent) -> SetUp:
    # Only admins see endpoints. The sheet says no more than whether there is one.
    uses = set(actor.workspace.endpoints.values_list("use", flat=True))
    followed = documents.documents(actor).filter(agents=agent)
    readers = Document.objects.filter(id__in=followed).annotate(readers=Count("agents"))
    cases = evaluation.cases(actor).filter(agent=agent)
    latest = agent.runs.order_by("-id").values("id")[:LATEST_RUNS]
    return SetUp(
        policy=actor.workspace.policy,
        is_solo=actor.workspace.solo,
        is_single_user=agent.single_user,
        has_judge=evaluation.judge_of(actor.workspace) is not None,
        has_runner=not uses.isdisjoint([Use.RUNNER, Use.MODEL]),
        cases=cases.count(),
        held_out_cases=cases.filter(held_out=True).count(),
        locked_entries=Entry.objects.filter(
            document__in=followed, locked=True, revoked_at=None
        ).count(),
        shared_documents=readers.filter(readers__gt=1).count(),
        has_outside_outcomes=Outcome.objects.filter(~Q(reporter=agent.id), run__in=latest).exists(),
    )
