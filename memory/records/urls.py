from django.urls import path

from memory.records import api as views
from memory.records import item_api
from memory.records import pages as page_views

api = [
    path("items", item_api.ItemsView.as_view()),
    path("items/search", item_api.ItemSearchView.as_view()),
    path("items/namespaces", item_api.NamespacesView.as_view()),
    path("records/search", views.SearchView.as_view()),
    path("records/facts", views.FactsView.as_view()),
    path("records/relations", views.RelationsView.as_view()),
    path("records/<str:id>", views.RecordView.as_view()),
    path("records/<str:id>/history", views.HistoryView.as_view()),
    path("records/<str:id>/retract", views.RetractView.as_view()),
    path("records/<str:id>/release", views.ReleaseView.as_view()),
    path("records/<str:id>/undo", views.UndoView.as_view()),
]

pages = [
    path("memory", page_views.browser, name="memory"),
    path("memory/quarantine", page_views.quarantine, name="memory-quarantine"),
    path("memory/subjects", page_views.subjects, name="memory-subjects"),
    path("records/<str:record_id>", page_views.record, name="record"),
    path("records/<str:record_id>/curate", page_views.curate, name="record-curate"),
]
