from audit.log import EventType

FITTED = EventType("ranker.fitted", "trained a ranker for")
EXPORT_REQUESTED = EventType("training_export.requested", "asked to export the training data of")
EXPORT_APPROVED = EventType("training_export.approved", "allowed an export of the training data of")
EXPORT_REJECTED = EventType("training_export.rejected", "refused an export of the training data of")
EXPORT_DOWNLOADED = EventType("training_export.downloaded", "downloaded the training data of")
