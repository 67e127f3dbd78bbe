from django.urls import path

from governance.drift.api import documents as document_api
from governance.drift.api import monitoring
from governance.drift.pages import alarms, documents, score_runs, workspace

api = [
    path("documents/<str:document>/drift", document_api.DriftView.as_view()),
    path("documents/<str:document>/credit", document_api.CreditView.as_view()),
    path("alarms", monitoring.AlarmsView.as_view()),
    path("alarms/<str:id>/acknowledge", monitoring.AcknowledgeView.as_view()),
    path("metrics", monitoring.MetricsView.as_view()),
]

pages = [
    path("drift", workspace.overview, name="drift"),
    path("drift/agents/<str:agent_id>", workspace.agent, name="drift-agent"),
    path("drift/agents/<str:agent_id>/records", workspace.record_credit, name="drift-records"),
    path("drift/oversight", workspace.oversight, name="drift-oversight"),
    path("drift/alarms", alarms.index, name="drift-alarms"),
    path("drift/alarms/<str:alarm_id>", alarms.index, name="drift-alarm"),
    path("drift/alarms/<str:alarm_id>/acknowledge", alarms.acknowledge, name="drift-acknowledge"),
    path("drift/scoring", score_runs.next_run, name="drift-scoring"),
    path("drift/scoring/<str:run_id>", score_runs.score, name="drift-score"),
    path("documents/<str:document_id>/drift", documents.drift, name="document-drift"),
    path("documents/<str:document_id>/credit", documents.entry_credit, name="document-credit"),
]
