from governance.learning.reflection import selectors
from governance.learning.reflection.actions import drafting, reflecting, starting
from memory.jobs.queue import enqueue_once
from memory.jobs.registry import job, routine

job("reflection.reflect", give_up=reflecting.give_up, is_long=lambda _: True)(reflecting.reflect)
job("reflection.revise", is_long=lambda _: True)(drafting.revise_blocked)
routine("reflection.schedule", seconds=60)(starting.start_those_due)


@routine("reflection.blocked", seconds=15)
def find_blocked_drafts() -> None:
    blocked = selectors.blocked_drafts().values_list("proposal__workspace", flat=True)
    for workspace in set(blocked):
        enqueue_once("reflection.revise", workspace, workspace=workspace)
