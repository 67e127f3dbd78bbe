from audit import bundles
from audit.log import EventType

EPOCH_OPENED = EventType(
    bundles.EPOCH_OPENED, "restored a backup, and began a new part of the log, for"
)
EXPORTED = EventType("log.exported", "exported the audit log of")
KEY_CHANGED = EventType("log.key_changed", "changed the key that signs the audit log of")
