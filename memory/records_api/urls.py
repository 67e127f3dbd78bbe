from django.urls import path

from memory.records_api import items, listing, read, write

api = [
    path("items", items.ItemsView.as_view()),
    path("items/search", items.ItemSearchView.as_view()),
    path("items/namespaces", items.NamespacesView.as_view()),
    path("records", write.RecordsView.as_view()),
    path("records/batch", write.BatchView.as_view()),
    path("records/list", listing.ListView.as_view()),
    path("records/search", read.SearchView.as_view()),
    path("records/facts", read.FactsView.as_view()),
    path("records/relations", read.RelationsView.as_view()),
    path("records/<str:id>", read.RecordView.as_view()),
    path("records/<str:id>/history", read.HistoryView.as_view()),
    path("records/<str:id>/retract", read.RetractView.as_view()),
    path("records/<str:id>/release", read.ReleaseView.as_view()),
    path("records/<str:id>/undo", read.UndoView.as_view()),
]
