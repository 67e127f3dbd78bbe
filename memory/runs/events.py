from audit.log import EventType

STARTED = EventType("run.started", "started")
SKILL_OPENED = EventType("run.skill_opened", "opened a skill in")
STATE_CHANGED = EventType("run.state_changed", "changed the working state of")
CHECKPOINTED = EventType("run.checkpointed", "saved a checkpoint of")
THREAD_STARTED = EventType("run.thread_started", "began a thread of checkpoints as")
THREAD_DELETED = EventType("run.thread_deleted", "deleted the thread of checkpoints in")
HANDED_OVER = EventType("run.handed_over", "handed over")
ENDED = EventType("run.ended", "ended")
OUTCOME_REPORTED = EventType("run.outcome_reported", "reported an outcome of")
