from django.urls import path

from governance.learning.ranker import api as views
from governance.learning.ranker import pages as page_views

api = [
    path("agents/<str:agent>/ranker/fit", views.FitView.as_view()),
    path("training-exports", views.ExportsView.as_view()),
    path("training-exports/<str:id>/approve", views.ApproveView.as_view()),
    path("training-exports/<str:id>/reject", views.RejectView.as_view()),
    path("training-exports/<str:id>/download", views.DownloadView.as_view()),
]
pages = [
    path("agents/<str:agent_id>/recall", page_views.recall, name="agent-recall"),
    path("agents/<str:agent_id>/recall/fit", page_views.fit, name="agent-recall-fit"),
    path("agents/<str:agent_id>/recall/export", page_views.request_export, name="agent-export"),
    path("training-exports/<str:export_id>", page_views.decide_export, name="training-decide"),
    path("training-exports/<str:export_id>/data", page_views.download, name="training-download"),
]
