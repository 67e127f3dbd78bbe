from governance.proposals import verification
from governance.proposals.actions.tending import expire_neglected
from memory.jobs.registry import job, routine
from memory.workspaces.actors import Actor
from memory.workspaces.models import Workspace


@job("proposals.check", give_up=verification.give_up)
def check(proposal_id: str, which: str) -> None:
    verification.run(proposal_id, which)


@routine("proposals.expire", seconds=60)
def expire() -> None:
    for workspace in Workspace.objects.all():
        expire_neglected(Actor.system(workspace))
