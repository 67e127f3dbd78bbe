from audit.log import EventType

ALARM_RAISED = EventType("alarm.raised", "raised")
ALARM_ACKNOWLEDGED = EventType("alarm.acknowledged", "acknowledged")
ALARM_CLEARED = EventType("alarm.cleared", "cleared")
