from audit.log import EventType

SCHEDULED = EventType("reflection.scheduled", "changed the schedule of reflection for")
STARTED = EventType("reflection.started", "started a reflection on")
SENT = EventType("reflection.sent", "sent the reflection model episodes of")
ENDED = EventType("reflection.ended", "ended a reflection on")
