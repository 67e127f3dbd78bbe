from django.urls import path

from memory.documents.api import BaselineView, DocumentsView, DocumentView, FilesView
from memory.documents.pages import reviewer_documents

api = [
    path("documents", DocumentsView.as_view()),
    path("documents/<str:document>", DocumentView.as_view()),
    path("documents/<str:document>/files", FilesView.as_view()),
    path("documents/<str:document>/baseline", BaselineView.as_view()),
]

pages = [path("members/<str:user_id>/documents", reviewer_documents, name="member-documents")]
