"""Planning, watching and concluding trials. Starting and adopting one are the gate's work."""

from collections.abc import Mapping, Sequence

from django.utils import timezone
from pydantic import ValidationError

from governance.drift.rewards import weights_by_agent
from governance.learning.experiments import events, measuring, selectors, statistics, topics
from governance.learning.experiments.models import Evaluation
from governance.learning.experiments.statistics import Arms
from governance.proposals import selectors as proposals
from governance.proposals.actions.submitting import reissue
from governance.proposals.models import Proposal, Status
from memory.documents import experiments
from memory.documents import selectors as documents
from memory.documents.models import Ending, Experiment
from memory.errors import Conflict, Forbidden, Invalid
from memory.formats.trials import TrialPlan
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
                "that is not about one subject."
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


def stop(actor: Actor, experiment_id: str) -> Experiment:
    """End it before its window has, and so with no winner."""
    with locked(actor.workspace):
        experiment = selectors.experiment(actor, experiment_id)
        documents.require_review(actor, experiment.document, "stop a trial")
        if not experiment.is_running:
            raise Conflict("This trial has already ended.")
        experiments.end(actor, experiment.document, Ending.STOPPED)
    watch(Actor.system(actor.workspace, actor.correlation), experiment_id)
    return experiment


def watch(system: Actor, experiment_id: str) -> None:
    """Test the guards if a look is due, and conclude a trial that has ended."""
    experiment = selectors.experiment(system, experiment_id)
    was_running, before = experiment.is_running, selectors.evaluation_of(experiment)
    looks = statistics.looks_due(measuring.count_scored(experiment))
    if before.concluded_at or (was_running and looks <= before.looks):
        return
    # Measuring reads every run, so it is done without the lock.
    metrics = measuring.metrics_of(experiment)
    breached = statistics.breached(metrics, experiment.plan.guards)

    with locked(system.workspace):
        evaluation, _ = Evaluation.objects.get_or_create(experiment=experiment)
        if evaluation.concluded_at or evaluation.looks != before.looks:
            return
        evaluation.looks = looks
        evaluation.save(update_fields=["looks"])
        if breached or not was_running:
            _conclude(system, evaluation, metrics, breached)


def _conclude(
    system: Actor, evaluation: Evaluation, metrics: Mapping[str, Arms], breached: Sequence[str]
) -> None:
    experiment = selectors.experiment(system, evaluation.experiment_id)
    if not experiment.ended_at:
        experiments.end(system, experiment.document, Ending.GUARD if breached else Ending.WINDOW)
        experiment.refresh_from_db(fields=["ended_at", "ending"])
    if experiment.ending == Ending.WINDOW and not breached:
        evaluation.winner = statistics.winner(metrics["reward"]) or ""
    evaluation.breached, evaluation.concluded_at = list(breached), timezone.now()
    evaluation.figures = measuring.figures_of(experiment, metrics)
    evaluation.save()

    source, document = experiment.candidate.source, experiment.document_id
    result = {"winner": evaluation.winner, "breached": evaluation.breached}
    events.CONCLUDED.record(system, source, document=document, experiment=experiment.id, **result)
    (topics.BREACHED if breached else topics.ENDED).announce(
        system,
        experiment.id,
        link=experiment.get_absolute_url(),
        document=document,
        urgent=bool(breached),
        why=experiment.ending,
        winner=evaluation.winner,
    )
    proposal = proposals.proposals(system).filter(id=source, status=Status.ON_TRIAL).first()
    if proposal and proposal.latest_experiment == experiment:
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
