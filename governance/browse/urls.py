from django.urls import path

from governance.browse import (
    documents,
    edit_document,
    policy,
    policy_api,
    promotion,
    runs,
    undo_entry,
    versions,
)

_DOCUMENT = "documents/<str:document_id>"
_ENTRY = f"{_DOCUMENT}/entries/<str:entry_id>"

api = [path("policy", policy_api.PolicyView.as_view())]

pages = [
    path("policy", policy.policy, name="policy"),
    path("memory/promote", promotion.promote, name="memory-promote"),
    path("runs/<str:run_id>", runs.run, name="run"),
    path("documents", documents.index, name="documents"),
    path("documents/new", edit_document.new, name="document-new"),
    path(_DOCUMENT, documents.document, name="document"),
    path(f"{_DOCUMENT}/edit", edit_document.edit, name="document-edit"),
    path(f"{_DOCUMENT}/sharing", documents.sharing, name="document-sharing"),
    path(f"{_DOCUMENT}/history", versions.history, name="document-history"),
    path(f"{_DOCUMENT}/compare", versions.compare, name="document-compare"),
    path(f"{_DOCUMENT}/download", versions.download, name="document-download"),
    path(f"{_DOCUMENT}/baseline", versions.baseline, name="document-baseline"),
    path(f"{_DOCUMENT}/rollback", versions.rollback, name="document-rollback"),
    path(_ENTRY, documents.entry, name="entry"),
    path(f"{_ENTRY}/lock", documents.lock, name="entry-lock"),
    path(f"{_ENTRY}/revoke", documents.revoke, name="entry-revoke"),
    path(f"{_ENTRY}/remove", undo_entry.remove, name="entry-remove"),
    path(f"{_ENTRY}/put-back", undo_entry.put_back, name="entry-put-back"),
]
