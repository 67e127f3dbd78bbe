from django.urls import path

from governance.incidents import api as api_views
from governance.incidents import pages as page_views

_INCIDENT = "incidents/<str:incident_id>"

api = [
    path("incidents", api_views.IncidentsView.as_view()),
    path("incidents/<str:id>", api_views.IncidentView.as_view()),
    path("incidents/<str:id>/preview", api_views.PreviewView.as_view()),
    path("incidents/<str:id>/report", api_views.ReportView.as_view()),
    path("incidents/<str:id>/contain", api_views.ContainView.as_view()),
    path("incidents/<str:id>/lift", api_views.LiftView.as_view()),
    path("incidents/<str:id>/dismiss", api_views.DismissView.as_view()),
    path("incidents/<str:id>/decisions", api_views.DecisionsView.as_view()),
]
pages = [
    path("incidents", page_views.index, name="memory-incidents"),
    path("incidents/trace", page_views.trace, name="incident-trace"),
    path("incidents/new", page_views.new, name="incident-new"),
    path(_INCIDENT, page_views.incident, name="incident"),
    path(f"{_INCIDENT}/act", page_views.act, name="incident-act"),
    path(f"{_INCIDENT}/choose", page_views.choose, name="incident-choose"),
    path(f"{_INCIDENT}/rules/<str:entry_id>", page_views.decide, name="incident-rule"),
    path(f"{_INCIDENT}/report", page_views.download, name="incident-report"),
]
