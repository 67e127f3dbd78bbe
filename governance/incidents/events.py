from audit.log import EventType

OPENED = EventType("incident.opened", "opened")
CHOSEN = EventType("incident.chosen", "chose what to include in")
CONTAINING = EventType("incident.containing", "ordered the containment of")
HELD = EventType("incident.held", "stopped serving records for")
FREED = EventType("incident.freed", "freed records from")
REVIVED = EventType("incident.revived", "served earlier values again for")
CONTAINED = EventType("incident.contained", "contained")
RULE_DECIDED = EventType("incident.rule_decided", "decided on a rule in")
LIFTING = EventType("incident.lifting", "ordered the lifting of")
LIFTED = EventType("incident.lifted", "lifted")
DISMISSED = EventType("incident.dismissed", "dismissed")
