from django.urls import URLPattern, path

from memory.documents.api import BaselineView, DocumentsView, DocumentView

api = [
    path("documents", DocumentsView.as_view()),
    path("documents/<str:document>", DocumentView.as_view()),
    path("documents/<str:document>/baseline", BaselineView.as_view()),
]

#: Documents' pages show who approved what, so they are with the proposals.
pages: list[URLPattern] = []
