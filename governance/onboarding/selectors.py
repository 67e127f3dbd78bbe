"""How far a workspace or an agent has come. It is read from what exists, so it cannot go stale."""

from typing import NamedTuple

from django.urls import reverse

from governance.evaluation.selectors import judge_of
from governance.proposals.models import Proposal, Status
from governance.proposals.selectors.visibility import proposals
from memory.accounts.selectors import invitations
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent


class Step(NamedTuple):
    title: str
    why: str
    url: str
    is_done: bool


class Progress(NamedTuple):
    has_called: bool
    proposal: Proposal | None

    @property
    def stage(self) -> str:
        proposal = self.proposal
        return (
            f"{self.has_called}-{proposal.id}-{proposal.status}"
            if proposal
            else f"{self.has_called}"
        )


def checklist(actor: Actor) -> list[Step]:
    actor.require_admin("set up the workspace")
    workspace = actor.workspace
    agent = people.agents(actor).order_by("created_at").first()

    def url(name: str, *arguments: str) -> str:
        return reverse(name, args=[workspace.slug, *arguments])

    steps = [
        Step(
            "Add an agent",
            "One for each program, or each repository that a coding agent works in.",
            url("start"),
            agent is not None,
        ),
        Step(
            "Connect it",
            "Paste a few lines, with its key filled in.",
            url("agent-connect", agent.id) if agent else url("start"),
            people.keys(actor).exclude(agent=None).exclude(last_used_at=None).exists(),
        ),
        Step(
            "Import its rules",
            "An AGENTS.md, a skill or a prompt that you have already. Each becomes a proposal.",
            url("import"),
            proposals(actor).exists(),
        ),
        Step(
            "Approve a first proposal",
            "The agent is given nothing as a rule until a person has approved it.",
            url("queue") + "?tab=open",
            proposals(actor).filter(status=Status.APPLIED).exists(),
        ),
        Step(
            "Add a judge",
            "A model that reads each proposal. Patterns alone miss most harm in plain words.",
            url("judge"),
            judge_of(workspace) is not None,
        ),
    ]
    colleague = Step(
        "Invite a colleague",
        "Someone to share the reviewing with."
        if workspace.solo
        else "Here nobody approves their own proposal, and a high-risk one needs two people.",
        url("member-invitations"),
        people.members(actor).count() > 1 or invitations(actor).exists(),
    )
    # A team cannot approve what its only member imports.
    steps.insert(len(steps) if workspace.solo else 3, colleague)
    return steps


def progress_of(actor: Actor, agent: Agent) -> Progress:
    made = proposals(actor).filter(agent=agent, is_drill=False).order_by("-created_at")
    # One push can make several, and none that still waits should look done.
    shown = made.filter(status__in=(Status.CHECKING, Status.PENDING)).first() or made.first()
    return Progress(agent.keys.exclude(last_used_at=None).exists(), shown)
