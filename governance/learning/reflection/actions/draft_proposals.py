"""Turning the model's change into a proposal, and revising one that failed a check."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import partial

from governance.evaluation.chat import Unfit
from governance.learning.reflection import model_input, selectors
from governance.learning.reflection.actions.call_model import Outdated, answered, model_of
from governance.learning.reflection.model_input import Brief
from governance.learning.reflection.model_output import DRAFT, Change, Lesson
from governance.learning.reflection.models import Drafted
from governance.proposals.actions import propose as gate
from governance.proposals.actions.withdraw import withdraw
from governance.proposals.drafts import Draft
from governance.proposals.models import Proposal
from memory.documents import selectors as documents
from memory.documents.models import Document
from memory.errors import Invalid, NotFound, Refusal
from memory.formats.entries import Kind
from memory.web.outbound import CallFailed
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Agent

MOST_REVISIONS = 2
#: No setting is among these: a model never drafts how it is rewarded, or what it recalls.
KINDS = {"rule": Kind.RULEBOOK, "promotion": Kind.CORE, "skill": Kind.SKILL}


def propose(system: Actor, agent: Agent, brief: Brief, change: Change) -> gate.Submitted:
    kind = KINDS[change.kind]
    agent.require_allowed(kind)
    # What is learned of one person goes in a block that only they are served.
    subject = brief.subject if kind is Kind.CORE else None
    document = documents.named(system, change.document, agent=agent, subject=subject)
    draft = _as_draft(brief, change, document)
    return gate.propose(
        system,
        change.document,
        draft,
        kind=kind,
        agent=agent.id,
        subject=subject.external_id if subject else None,
    )


def revise_blocked(workspace_id: str) -> None:
    for drafted in selectors.blocked_drafts().filter(proposal__workspace=workspace_id):
        with suppress(NotFound):
            _revise(drafted)


def _revise(drafted: Drafted) -> None:
    """Each attempt is counted before it is made, so that no failure can make them endless."""
    agent, proposal = drafted.reflection.agent, drafted.proposal
    system = Actor.system(agent.workspace, drafted.reflection.correlation)
    unchanged = selectors.blocked_drafts().filter(
        id=drafted.id, proposal__current=proposal.current_id
    )
    with locked(system.workspace):
        if not unchanged.filter(attempts=drafted.attempts).exists():
            return
        if drafted.attempts >= MOST_REVISIONS or not model_of(system):
            withdraw(system, proposal.id)
            return
        unchanged.update(attempts=drafted.attempts + 1)

    read = partial(_brief_to_revise, system, agent, proposal)
    with (
        suppress(CallFailed, Outdated, Refusal),
        answered(system, agent, DRAFT, Lesson, read) as (brief, lesson),
    ):
        if isinstance(lesson, Unfit) or not unchanged.exists():
            return
        if lesson.change is None:
            withdraw(system, proposal.id)
        elif (lesson.change.document, KINDS[lesson.change.kind]) == (proposal.name, proposal.kind):
            agent.require_allowed(proposal.kind)
            found = proposal.document_id and documents.document(system, proposal.document_id)
            gate.revise(system, proposal.id, _as_draft(brief, lesson.change, found or None))


def _brief_to_revise(system: Actor, agent: Agent, proposal: Proposal) -> Brief:
    brief = model_input.for_lesson(system, agent, proposal.current.evidence, proposal)
    # The blocked text may repeat an episode that can no longer be sent.
    if len(brief.episodes) < len(proposal.current.evidence):
        raise Outdated
    return brief


def _as_draft(brief: Brief, change: Change, document: Document | None) -> Draft:
    """It cites all that the model read. Left to choose, a misled model would hide the cause."""
    draft = Draft(
        rationale=f"Drafted by the reflection model. {change.why}\n\n"
        f"Applies when: {change.applies_when}\nHow to check: {change.how_to_check}",
        evidence=[episode.id for episode in brief.episodes],
        base_version=document.version if document else None,
    )
    if change.kind == "skill":
        if document:
            raise Invalid("The model has not read that skill, so it may not rewrite it.")
        return replace(draft, text=_skill(change))
    if change.replaces:
        operation = {"op": "replace", "entry": change.replaces, "text": change.text}
        return replace(draft, operations=[operation])
    return replace(draft, operations=[{"op": "add", "text": change.text}])


def _skill(change: Change) -> str:
    # A JSON string is a YAML one, so the description cannot add a field such as allowed-tools.
    description = json.dumps(" ".join(change.applies_when.split()), ensure_ascii=False)
    return (
        f'---\nname: "{change.document}"\ndescription: {description}\n---\n\n'
        f"{change.text}\n\n## How to check\n\n{change.how_to_check}\n"
    )
