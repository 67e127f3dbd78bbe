from django.urls import path

from governance.compliance import api as views
from governance.compliance import pages as officer
from governance.compliance.activity.pages import activity
from governance.compliance.json_ld import views as prov

_REQUEST = "subject-requests/<str:id>"

api = [
    path("subject-requests", views.RequestsView.as_view()),
    path(_REQUEST, views.RequestView.as_view()),
    path(f"{_REQUEST}/preview", views.PreviewView.as_view()),
    path(f"{_REQUEST}/execute", views.ExecuteView.as_view()),
    path(f"{_REQUEST}/download", views.DownloadView.as_view()),
    path(f"{_REQUEST}/identity", views.IdentityView.as_view()),
    path(f"{_REQUEST}/extend", views.ExtendView.as_view()),
    path(f"{_REQUEST}/refuse", views.RefuseView.as_view()),
    path(f"{_REQUEST}/lift", views.LiftRestrictionView.as_view()),
    path("legal-holds", views.HoldsView.as_view()),
    path("redactions", views.RedactionsView.as_view()),
    path("documents/<str:document>/provenance", prov.ProvenanceView.as_view()),
]

pages = [
    path("requests", officer.register, name="requests"),
    path("requests/add", officer.add, name="request-add"),
    path("requests/<str:request_id>", officer.detail, name="request"),
    path("requests/<str:request_id>/preview", officer.preview, name="request-preview"),
    path("requests/<str:request_id>/act", officer.act, name="request-act"),
    path("requests/<str:request_id>/download", officer.download, name="request-download"),
    path("holds", officer.holds, name="holds"),
    path("redactions", officer.redactions, name="redactions"),
    path("redact/<str:target_id>", officer.redact, name="redact"),
    path("activity", activity, name="activity"),
    path("documents/<str:document_id>/provenance", prov.download, name="document-provenance"),
]
