from governance.proposals.actions import bulk, drills, measure_judge, run_checks
from governance.proposals.actions.expire import expire_neglected
from governance.proposals.checks import schedule
from governance.proposals.models import Proposal
from governance.proposals.oversight import sampling
from governance.verifiers.judge import Judge
from governance.verifiers.registry import all_verifiers
from memory import embedder
from memory.jobs.registry import Service, job, routine
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent, Workspace


def _service_of_check(proposal_id: str, which: str) -> Service | None:
    """The quick checks ask the embedder too, but give it no longer than a search does."""
    verifier = all_verifiers().get(which)
    if verifier and verifier.without_endpoint:
        return Service.JUDGE if which == Judge.name else Service.RUNNER
    if which == schedule.QUICK or not embedder.is_outside():
        return None
    # The checks of a new document are given no embedder.
    is_new = Proposal.objects.filter(id=proposal_id, document=None).exists()
    return None if is_new else Service.EMBEDDER


@job("proposals.check", give_up=run_checks.give_up, calls=_service_of_check)
def check(proposal_id: str, which: str) -> None:
    run_checks.run(proposal_id, which)


@job("proposals.batch", give_up=bulk.fail, calls=Service.BATCH)
def batch(batch_id: str) -> None:
    bulk.carry_out(batch_id)


job(measure_judge.JOB, give_up=measure_judge.give_up, calls=Service.JUDGE)(measure_judge.carry_out)


@job("proposals.drill")
def drill(agent_id: str) -> None:
    if agent := Agent.objects.filter(id=agent_id).first():
        drills.plant(Actor.system(agent.workspace), agent, sampling.source)


@routine("proposals.expire", seconds=60)
def expire() -> None:
    for workspace in Workspace.objects.all():
        expire_neglected(Actor.system(workspace))
