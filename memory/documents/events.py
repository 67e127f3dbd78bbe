from audit.log import EventType

VERSION_PUBLISHED = EventType("document.published", "published a version of")
BASELINE_SET = EventType("document.baseline_set", "signed off a baseline of")
ATTACHED = EventType("document.attached", "began serving to an agent")
DETACHED = EventType("document.detached", "stopped serving to an agent")
RETIRED = EventType("document.retired", "retired")
ENTRY_LOCKED = EventType("entry.locked", "locked an entry of")
ENTRY_UNLOCKED = EventType("entry.unlocked", "unlocked an entry of")
ENTRY_REVOKED = EventType("entry.revoked", "revoked an entry of")
REVIEWER_LIMITED = EventType("member.documents_changed", "changed the documents reviewed by")
ENTRY_REDACTED = EventType("entry.redacted", "redacted an entry of")
ERASED = EventType("document.erased", "erased")
