from governance.proposals.actions import bulk, drills, measure_judge, run_checks
from governance.proposals.actions.expire import expire_neglected
from governance.proposals.oversight import sampling
from governance.verifiers.registry import all_verifiers
from memory.jobs.registry import job, routine
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent, Workspace


def _calls_an_endpoint(proposal_id: str, which: str) -> bool:
    verifier = all_verifiers().get(which)
    return bool(verifier and verifier.without_endpoint)


@job("proposals.check", give_up=run_checks.give_up, is_long=_calls_an_endpoint)
def check(proposal_id: str, which: str) -> None:
    run_checks.run(proposal_id, which)


@job("proposals.batch", give_up=bulk.fail)
def batch(batch_id: str) -> None:
    bulk.carry_out(batch_id)


job(measure_judge.JOB, give_up=measure_judge.give_up, is_long=lambda _: True)(
    measure_judge.carry_out
)


@job("proposals.drill")
def drill(agent_id: str) -> None:
    if agent := Agent.objects.filter(id=agent_id).first():
        drills.plant(Actor.system(agent.workspace), agent, sampling.source)


@routine("proposals.expire", seconds=60)
def expire() -> None:
    for workspace in Workspace.objects.all():
        expire_neglected(Actor.system(workspace))
