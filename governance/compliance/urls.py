from django.urls import path

from governance.compliance.activity.api import EventsView
from governance.compliance.activity.pages import activity
from governance.compliance.holds import api as holds_api
from governance.compliance.holds import pages as holds
from governance.compliance.json_ld import views as prov
from governance.compliance.people import api as people_api
from governance.compliance.people import pages as people
from governance.compliance.redaction import api as redaction_api
from governance.compliance.redaction import pages as redaction
from governance.compliance.rights import api as rights_api
from governance.compliance.rights import pages as rights

_REQUEST = "subject-requests/<str:id>"

api = [
    path("events", EventsView.as_view()),
    path("subjects/search", people_api.SearchView.as_view()),
    path("subject-requests", rights_api.RequestsView.as_view()),
    path(_REQUEST, rights_api.RequestView.as_view()),
    path(f"{_REQUEST}/preview", rights_api.PreviewView.as_view()),
    path(f"{_REQUEST}/execute", rights_api.ExecuteView.as_view()),
    path(f"{_REQUEST}/download", rights_api.DownloadView.as_view()),
    path(f"{_REQUEST}/identity", rights_api.IdentityView.as_view()),
    path(f"{_REQUEST}/extend", rights_api.ExtendView.as_view()),
    path(f"{_REQUEST}/refuse", rights_api.RefuseView.as_view()),
    path(f"{_REQUEST}/lift", rights_api.LiftRestrictionView.as_view()),
    path("legal-holds", holds_api.HoldsView.as_view()),
    path("redactions", redaction_api.RedactionsView.as_view()),
    path("documents/<str:document>/provenance", prov.ProvenanceView.as_view()),
]

pages = [
    path("people", people.search, name="people"),
    path("people/<str:subject_id>", people.person, name="person"),
    path("requests", rights.register, name="requests"),
    path("requests/add", rights.add, name="request-add"),
    path("requests/<str:request_id>", rights.detail, name="request"),
    path("requests/<str:request_id>/preview", rights.preview, name="request-preview"),
    path("requests/<str:request_id>/act", rights.act, name="request-act"),
    path("requests/<str:request_id>/download", rights.download, name="request-download"),
    path("requests/<str:request_id>/report", rights.report, name="request-report"),
    path("holds", holds.holds, name="holds"),
    path("redactions", redaction.redactions, name="redactions"),
    path("redact/<str:target_id>", redaction.redact, name="redact"),
    path("activity", activity, name="activity"),
    path("documents/<str:document_id>/provenance", prov.download, name="document-provenance"),
]
