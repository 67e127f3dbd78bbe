from audit.log import EventType

REQUEST_OPENED = EventType("request.opened", "registered")
REQUEST_NOTED = EventType("request.identity_noted", "noted the identity check of")
REQUEST_EXTENDED = EventType("request.extended", "extended the deadline of")
REQUEST_PREVIEWED = EventType("request.previewed", "looked at the data found for")
REQUEST_CHOSEN = EventType("request.chosen", "chose what to include in")
REQUEST_DOWNLOADED = EventType("request.downloaded", "downloaded the result of")
REQUEST_MOVED = {
    status: EventType(f"request.{status}", phrase)
    for status, phrase in {
        "running": "began to carry out",
        "purging": "erased the data (the database's files are purged next) for",
        "completed": "completed",
        "refused": "refused",
        "held": "was stopped by a legal hold on",
        "failed": "could not complete",
    }.items()
}
WORDS_WITHHELD = EventType("request.withheld", "set the words that are withheld from")
EXPORT_OUTDATED = EventType("request.export_outdated", "changed data, which remade the export of")
EXPORT_EXPIRED = EventType("request.export_expired", "deleted the expired export of")
RESTRICTION_LIFTED = EventType("request.lifted", "lifted")
HOLD_PLACED = EventType("subject.held", "placed a legal hold on")
HOLD_LIFTED = EventType("subject.released", "lifted the legal hold on")
REDACTED = EventType("data.redacted", "redacted words in")
RECTIFIED = EventType("data.rectified", "corrected")
ERASED = EventType("data.erased", "erased items for")
RESTRICTED = EventType("data.restricted", "restricted items for")
RETENTION_APPLIED = EventType("data.aged_out", "deleted items past their retention in")
