from audit.log import EventType

IMPORTED = EventType("import.written", "imported records for")
