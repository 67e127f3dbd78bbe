"""Planning, watching and concluding trials. Starting and adopting one are the gate's work."""

from collections.abc import Mapping, Sequence

from django.utils import timezone
from pydantic import ValidationError

from governance.drift.rewards import weights_by_agent
from governance.learning.trials import events, figures, selectors, statistics, topics
from governance.learning.trials.models import Conclusion
from governance.learning.trials.statistics import Arms
from governance.proposals import selectors as proposals
from governance.proposals.gate.submit import reissue
from governance.proposals.models import Proposal, Status
from memory.documents import selectors as documents
from memory.documents import trials
from memory.documents.models import Ending, Trial
from memory.errors import Conflict, Forbidden, Invalid
from memory.formats.trial_plan import TrialPlan
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

USUAL_PLAN = TrialPlan(share=20, days=14, guards={"reward": 5})


def plan(
    actor: Actor,
    proposal_id: str,
    revision: int,
    *,
    share: int,
    days: int,
    guards: Mapping[str, int],
) -> Proposal:
    """Make approving this proposal start a trial. Approvals given so far lapse."""
    with locked(actor.workspace):
        proposal = _pending(actor, proposal_id, revision)
        if not (proposal.document and proposal.can_have_trial):
            raise Invalid(
                "A trial needs a change to the text of a live rulebook, skill or core block "
                "that is not about one person."
            )
        weights = weights_by_agent(actor, proposal.document.agents.all())
        try:
            terms = TrialPlan.model_validate(
                {"share": share, "days": days, "guards": guards, "weights": weights}
            )
        except ValidationError as error:
            faults = (f"{each['loc'][0]}: {each['msg']}." for each in error.errors())
            raise Invalid(" ".join(faults)) from None
        reissue(actor, proposal, terms)
    return proposal


def cancel(actor: Actor, proposal_id: str, revision: int) -> Proposal:
    """Make it an ordinary proposal again. Approvals of the trial lapse."""
    with locked(actor.workspace):
        proposal = _pending(actor, proposal_id, revision)
        if not proposal.current.trial:
            raise Conflict("No trial is planned for this proposal.")
        reissue(actor, proposal, None)
    return proposal


def stop(actor: Actor, trial_id: str) -> Trial:
    """End it before its window has, and so with no winner."""
    with locked(actor.workspace):
        trial = selectors.trial(actor, trial_id)
        documents.require_review(actor, trial.document, "stop a trial")
        if not trial.is_running:
            raise Conflict("This trial has already ended.")
        trials.end(actor, trial.document, Ending.STOPPED)
    watch(Actor.system(actor.workspace, actor.correlation), trial_id)
    return trial


def watch(system: Actor, trial_id: str) -> None:
    """Test the guards if a look is due, and conclude a trial that has ended."""
    trial = selectors.trial(system, trial_id)
    was_running, before = trial.is_running, selectors.conclusion_of(trial)
    looks = statistics.looks_due(figures.count_scored(trial))
    if before.concluded_at or (was_running and looks <= before.looks):
        return
    # Measuring reads every run, so it is done without the lock.
    metrics = figures.metrics_of(trial)
    breached = statistics.breached(metrics, trial.plan.guards)

    with locked(system.workspace):
        conclusion, _ = Conclusion.objects.get_or_create(trial=trial)
        if conclusion.concluded_at or conclusion.looks != before.looks:
            return
        conclusion.looks = looks
        conclusion.save(update_fields=["looks"])
        if breached or not was_running:
            _conclude(system, conclusion, metrics, breached)


def _conclude(
    system: Actor, conclusion: Conclusion, metrics: Mapping[str, Arms], breached: Sequence[str]
) -> None:
    trial = selectors.trial(system, conclusion.trial_id)
    if not trial.ended_at:
        trials.end(system, trial.document, Ending.GUARD if breached else Ending.WINDOW)
        trial.refresh_from_db(fields=["ended_at", "ending"])
    if trial.ending == Ending.WINDOW and not breached:
        conclusion.winner = statistics.winner(metrics["reward"]) or ""
    conclusion.breached, conclusion.concluded_at = list(breached), timezone.now()
    conclusion.figures = figures.figures_of(trial, metrics)
    conclusion.save()

    source, document = trial.candidate.source, trial.document_id
    result = {"winner": conclusion.winner, "breached": conclusion.breached}
    events.CONCLUDED.record(system, source, document=document, experiment=trial.id, **result)
    (topics.BREACHED if breached else topics.ENDED).announce(
        system,
        trial.id,
        link=trial.get_absolute_url(),
        document=document,
        urgent=bool(breached),
        why=trial.ending,
        winner=conclusion.winner,
    )
    proposal = proposals.proposals(system).filter(id=source, status=Status.ON_TRIAL).first()
    if proposal and proposal.latest_trial == trial:
        reissue(system, proposal, None)


def _pending(actor: Actor, proposal_id: str, revision: int) -> Proposal:
    if actor.member is None:
        raise Forbidden("Only a person plans a trial.")
    proposal = proposals.proposal(actor, proposal_id)
    documents.require_review(actor, proposal.document, "plan a trial")
    if revision != proposal.current.number:
        raise Conflict(f"Revision {proposal.current.number} has come in meanwhile.", code="stale")
    if proposal.status != Status.PENDING:
        status = proposal.get_status_display().lower()
        raise Conflict(f"A trial is planned while a proposal is pending, and this is {status}.")
    return proposal
