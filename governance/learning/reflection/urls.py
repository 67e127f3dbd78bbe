from django.urls import path

from governance.learning.reflection import api as views
from governance.learning.reflection import pages as page_views

api = [
    path("agents/<str:agent>/clusters", views.ClustersView.as_view()),
    path("agents/<str:agent>/reflections", views.ReflectionsView.as_view()),
    path("agents/<str:agent>/reflections/<str:id>", views.ReflectionView.as_view()),
    path("agents/<str:agent>/reflection-schedule", views.ScheduleView.as_view()),
]

_REFLECTION = "agents/<str:agent_id>/reflection"

pages = [
    path(_REFLECTION, page_views.index, name="agent-reflection"),
    path(f"{_REFLECTION}/poll", page_views.poll, name="agent-reflection-poll"),
    path(f"{_REFLECTION}/schedule", page_views.schedule, name="agent-reflection-schedule"),
    path(f"{_REFLECTION}/write", page_views.write, name="agent-reflection-write"),
]
