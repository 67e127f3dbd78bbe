from audit.log import EventType

FORGE_SET = EventType("forge.set", "set the forge of")
FORGE_REMOVED = EventType("forge.removed", "removed the forge of")
FORGE_TESTED = EventType("forge.tested", "tested the forge of")
FORGE_REFUSED = EventType("forge.refused", "had its token refused by the forge of")
