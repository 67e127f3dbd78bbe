from audit.log import EventType

FORGE_SET = EventType("forge.set", "set the code host of")
FORGE_REMOVED = EventType("forge.removed", "removed the code host of")
FORGE_TESTED = EventType("forge.tested", "tested the code host of")
FORGE_REFUSED = EventType("forge.refused", "had its token refused by the code host of")
