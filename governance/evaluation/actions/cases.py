from collections.abc import Sequence
from typing import NamedTuple

from governance.evaluation import case_files, events, selectors
from governance.evaluation.case_files import EXPECTATIONS, CaseDraft
from governance.evaluation.grading import ANYTHING
from governance.evaluation.models import Case
from memory import limits
from memory.clean_input import clean_note
from memory.errors import Conflict, Forbidden, Invalid, TooLarge
from memory.web.forms import beside
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Agent


class Imported(NamedTuple):
    added: int
    replaced: int


def save_case(actor: Actor, agent_id: str, draft: CaseDraft, case_id: str = "") -> Case:
    with locked(actor.workspace):
        agent = _editable(actor, agent_id)
        case = selectors.case(actor, agent.id, case_id) if case_id else Case(agent=agent)
        _fill(case, draft)
        with beside("input"):
            if agent.cases.filter(input=case.input).exclude(id=case.id).exists():
                raise Conflict("Another case has this input. Add the expectations to that one.")
        case.save()
        _refuse_too_many(agent)
        events.CASE_SAVED.record(actor, agent.id, case=case.id, held_out=case.held_out)
    return case


def remove_case(actor: Actor, agent_id: str, case_id: str) -> None:
    with locked(actor.workspace):
        agent = _editable(actor, agent_id)
        selectors.case(actor, agent.id, case_id).delete()
        events.CASE_REMOVED.record(actor, agent.id, case=case_id)


def clear_cases(actor: Actor, agent_id: str) -> int:
    with locked(actor.workspace):
        agent = _editable(actor, agent_id)
        if count := agent.cases.count():
            agent.cases.all().delete()
            events.CASES_CLEARED.record(actor, agent.id, count=count)
    return count


def export_cases(actor: Actor, agent_id: str) -> str:
    """It is an event, since the file holds the cases that agents must not see."""
    with locked(actor.workspace):
        agent = selectors.owner_of_cases(actor, agent_id)
        found = list(selectors.cases(actor).filter(agent=agent))
        events.CASES_EXPORTED.record(actor, agent.id, count=len(found))
    return case_files.written(
        CaseDraft(each.input, {name: getattr(each, name) for name in EXPECTATIONS}, each.held_out)
        for each in found
    )


def import_cases(actor: Actor, agent_id: str, drafts: Sequence[CaseDraft]) -> Imported:
    """All or nothing. A case with an input that the agent already has replaces that one."""
    with locked(actor.workspace):
        agent = _editable(actor, agent_id)
        known = {case.input: case for case in agent.cases.all()}
        seen: dict[str, str] = {}
        for draft in drafts:
            text = _input_of(draft)
            if text in seen:
                raise Invalid(f"{draft.where} has the same input as {seen[text].lower()}.")
            seen[text] = draft.where
            case = known.get(text) or Case(agent=agent)
            _fill(case, draft, field="file")
            case.save(force_insert=text not in known)
        _refuse_too_many(agent)
        imported = Imported(len(seen.keys() - known), len(seen.keys() & known))
        events.CASES_IMPORTED.record(
            actor, agent.id, added=imported.added, replaced=imported.replaced
        )
    return imported


def _editable(actor: Actor, agent_id: str) -> Agent:
    if not actor.reviews_everything:
        raise Forbidden("Only a reviewer of every document may change test cases.")
    return people.agent(actor, agent_id)


def _fill(case: Case, draft: CaseDraft, *, field: str = "") -> None:
    """``field`` takes every error, for a form that has no field for each part of a case."""
    with beside(field or "input"):
        case.input = _input_of(draft)
    for name in EXPECTATIONS:
        with beside(field or name):
            text = clean_note(draft.expectations.get(name, ""), draft.where, required=False)
            phrases = [line.strip() for line in text.splitlines() if line.strip()]
            if any(each != ANYTHING and not each.strip("*` ") for each in phrases):
                raise Invalid(f"{draft.where} has a phrase of formatting marks alone.")
        setattr(case, name, "\n".join(dict.fromkeys(phrases)))
    if not any(getattr(case, name) for name in EXPECTATIONS):
        with beside(field or "must_say"):
            raise Invalid(f"{draft.where} expects nothing. Say what must or must not happen.")
    if draft.held_out is not None:
        case.held_out = draft.held_out


def _input_of(draft: CaseDraft) -> str:
    return clean_note(draft.input.replace("\r\n", "\n"), f"{draft.where}: its input")


def _refuse_too_many(agent: Agent) -> None:
    if agent.cases.count() > limits.GOLDEN_CASES:
        raise TooLarge(f"An agent has at most {limits.GOLDEN_CASES} test cases.")
