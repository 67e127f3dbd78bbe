from audit.log import EventType

CHANNEL_ADDED = EventType("channel.added", "added")
CHANNEL_CHANGED = EventType("channel.changed", "changed")
CHANNEL_PAUSED = EventType("channel.paused", "paused")
CHANNEL_RESUMED = EventType("channel.resumed", "resumed")
CHANNEL_DELETED = EventType("channel.deleted", "deleted")
CHANNEL_TESTED = EventType("channel.tested", "sent a test message to")
CHANNEL_FLAGGED = EventType("channel.flagged", "keeps failing to reach")
SECRET_ROTATED = EventType("channel.secret_rotated", "made a new signing secret for")
REDELIVERED = EventType("channel.redelivered", "sent a message again to")
PREFERENCES_SET = EventType("notifications.preferences_set", "changed the e-mail preferences of")
