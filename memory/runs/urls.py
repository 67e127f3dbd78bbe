from django.urls import path

from memory.runs import pages as page_views
from memory.runs.api import listing, runs, threads, working_state

api = [
    path("runs", listing.RunsView.as_view()),
    path("runs/list", listing.ListView.as_view()),
    path("runs/<str:id>", runs.RunView.as_view()),
    path("runs/<str:id>/skills", runs.SkillView.as_view()),
    path("runs/<str:id>/outcomes", runs.OutcomesView.as_view()),
    path("runs/<str:id>/state", working_state.StateView.as_view()),
    path("runs/<str:id>/scratchpad", working_state.ScratchpadView.as_view()),
    path("runs/<str:id>/window", working_state.WindowView.as_view()),
    path("runs/<str:id>/checkpoints", working_state.CheckpointsView.as_view()),
    path("runs/<str:id>/handover", working_state.HandoverView.as_view()),
    path("runs/<str:id>/end", working_state.EndView.as_view()),
    path("checkpoints/<str:id>", working_state.CheckpointView.as_view()),
    path("threads/parts", threads.PartsView.as_view()),
    path("threads/search", threads.StepsView.as_view()),
    path("threads/delete", threads.DeleteView.as_view()),
]

#: A run's own page names approvers, so it is in governance/browse.
pages = [path("runs", page_views.runs, name="memory-runs")]
