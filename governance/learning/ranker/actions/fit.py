"""Fitting an agent's ranker, and proposing the result if it does better on later runs."""

import json

from governance.learning.ranker import events, examples, selectors, statistics
from governance.learning.ranker.models import Fit, FitResult
from governance.proposals.actions.propose import propose
from governance.proposals.drafts import Draft
from memory.documents import selectors as documents
from memory.errors import Conflict, Forbidden
from memory.formats.entries import Kind
from memory.formats.settings import Ranker
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Agent


def fit_ranker(actor: Actor, reference: str) -> Fit:
    agent = selectors.agent(actor, reference)
    if not actor.reviews_everything:
        raise Forbidden("Only a reviewer of all documents may fit a ranker.")
    in_force = selectors.ranker_of(actor, agent)
    found = examples.examples_of(actor, agent, in_force)
    fit = Fit(agent=agent, asked_by=actor.id, runs=len(found), in_force=in_force.model_dump())
    fit.result = FitResult.TOO_FEW
    if len(found) >= statistics.FEWEST_RUNS:
        earlier, later = statistics.split(found)
        weights = statistics.fit(earlier, examples.weights_in(in_force))
        fitted = examples.as_ranker(weights, in_force, earlier)
        gain = statistics.gain(later, examples.weights_in(fitted))
        fit.fitted, fit.held_out, fit.figures = fitted.model_dump(), len(later), gain._asdict()
        fit.result = FitResult.PROPOSED if gain.is_clear else FitResult.NO_BETTER

    with locked(actor.workspace):
        if selectors.ranker_of(actor, agent) != in_force:
            raise Conflict("The ranker changed while this was fitted. Try again.")
        if fit.result == FitResult.PROPOSED:
            _propose(Actor.system(actor.workspace, actor.correlation), agent, fit)
        fit.save()
        events.FITTED.record(actor, agent.id, result=fit.result, proposal=fit.proposal)
    return fit


def _propose(system: Actor, agent: Agent, fit: Fit) -> None:
    document = documents.named(system, Ranker.document, agent=agent)
    if document and document.agents.count() > 1:
        fit.result = FitResult.SHARED
        return
    rationale = (
        "Fitted on {earlier} runs, and tested on the {later} that came after them. Weighted by "
        "reward, the rank of the records that were used (nDCG) rose from {before:.3f} to "
        "{after:.3f}: a gain of {gain:.3f}, with a 95% interval from {low:.3f} to {high:.3f}. "
        "Only records that were served could be ranked again."
    ).format(earlier=fit.runs - fit.held_out, later=fit.held_out, **fit.figures)
    draft = Draft(
        rationale=rationale,
        base_version=document.version if document else None,
        text=json.dumps(fit.fitted, indent=2) + "\n",
    )
    fit.proposal = propose(
        system, Ranker.document, draft, kind=Kind.SETTING, agent=agent.id
    ).proposal.id
