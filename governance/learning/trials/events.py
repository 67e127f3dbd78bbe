from audit.log import EventType

CONCLUDED = EventType("trial.concluded", "recorded the result of a trial of")
