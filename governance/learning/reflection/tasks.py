from governance.learning.reflection import selectors
from governance.learning.reflection.actions.draft_proposals import revise_blocked
from governance.learning.reflection.actions.reflect import give_up, reflect
from governance.learning.reflection.actions.schedule import start_those_due
from memory.jobs.queue import enqueue_once
from memory.jobs.registry import Service, job, routine

job("reflection.reflect", give_up=give_up, calls=Service.REFLECTION)(reflect)
job("reflection.revise", calls=Service.REFLECTION)(revise_blocked)
routine("reflection.schedule", seconds=60)(start_those_due)


@routine("reflection.blocked", seconds=15)
def find_blocked_drafts() -> None:
    blocked = selectors.blocked_drafts().values_list("proposal__workspace", flat=True)
    for workspace in set(blocked):
        enqueue_once("reflection.revise", workspace, workspace=workspace)
