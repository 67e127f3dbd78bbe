from django.urls import path

from governance.learning.trials import api as views
from governance.learning.trials import pages as page_views

api = [
    path("proposals/<str:id>/trial", views.PlanView.as_view()),
    path("proposals/<str:id>/trial/cancel", views.CancelView.as_view()),
    path("trials", views.TrialsView.as_view()),
    path("trials/<str:id>", views.TrialView.as_view()),
    path("trials/<str:id>/stop", views.StopView.as_view()),
]
pages = [
    path("proposals/<str:proposal_id>/trial", page_views.plan, name="proposal-trial"),
    path("trials", page_views.index, name="trials"),
    path("trials/<str:trial_id>", page_views.detail, name="trial"),
    path("trials/<str:trial_id>/stop", page_views.stop, name="trial-stop"),
]
