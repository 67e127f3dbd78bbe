from governance.notifications.topics import Topic

ENDED = Topic("trial.ended", "A trial has ended")
BREACHED = Topic("trial.breached", "A trial breached a guard, and was stopped")
