from audit.log import EventType

DOWNLOADED = EventType("report.downloaded", "downloaded an oversight report on")
