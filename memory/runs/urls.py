from django.urls import path

from memory.runs import pages as page_views
from memory.runs.api import records, runs, threads, working

api = [
    path("records", records.RecordsView.as_view()),
    path("records/batch", records.BatchView.as_view()),
    path("runs", runs.RunsView.as_view()),
    path("runs/<str:id>", runs.RunView.as_view()),
    path("runs/<str:id>/skills", runs.SkillView.as_view()),
    path("runs/<str:id>/outcomes", runs.OutcomesView.as_view()),
    path("runs/<str:id>/state", working.StateView.as_view()),
    path("runs/<str:id>/scratchpad", working.ScratchpadView.as_view()),
    path("runs/<str:id>/window", working.WindowView.as_view()),
    path("runs/<str:id>/checkpoints", working.CheckpointsView.as_view()),
    path("runs/<str:id>/handover", working.HandoverView.as_view()),
    path("runs/<str:id>/end", working.EndView.as_view()),
    path("checkpoints/<str:id>", working.CheckpointView.as_view()),
    path("threads/parts", threads.PartsView.as_view()),
    path("threads/search", threads.StepsView.as_view()),
    path("threads/delete", threads.DeleteView.as_view()),
]

#: A run's own page names approvers, so it is with the proposals.
pages = [path("runs", page_views.runs, name="memory-runs")]
