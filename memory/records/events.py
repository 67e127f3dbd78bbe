from audit.log import EventType

WRITTEN = EventType("record.written", "wrote")
QUARANTINED = EventType("record.quarantined", "wrote, into quarantine,")
REPEATED = EventType("record.repeated", "repeated")
RELEASED = EventType("record.released", "released")
RETRACTED = EventType("record.retracted", "retracted")
RESTORED = EventType("record.restored", "restored an earlier value as")
