from audit.log import EventType

ANSWERED = EventType("advisor.answered", "answered the advisor about")
