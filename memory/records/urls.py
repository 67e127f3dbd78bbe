from django.urls import path

from memory.records import pages as page_views

pages = [
    path("memory", page_views.browser, name="memory"),
    path("memory/quarantine", page_views.quarantine, name="memory-quarantine"),
    path("memory/subjects", page_views.subjects, name="memory-subjects"),
    path("records/<str:record_id>", page_views.record, name="record"),
    path("records/<str:record_id>/curate", page_views.curate, name="record-curate"),
]
