from governance.notifications.topics import Audience, Topic

EXPORT_REQUESTED = Topic(
    "training_export.requested", "An export of training data waits for approval", Audience.ADMINS
)
