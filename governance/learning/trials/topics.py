from governance.notifications.topics import Topic

ENDED = Topic("trial.ended", "A trial has ended")
BREACHED = Topic("trial.breached", "A trial lost more than was allowed, and was stopped")
