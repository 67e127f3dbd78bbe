from django.urls import path

from governance.agents import pages as views

_AGENT = "agents/<str:agent_id>"

pages = [
    path("agents", views.index, name="agents"),
    path(_AGENT, views.overview, name="agent"),
    path(f"{_AGENT}/harmful-rules", views.harmful_rules, name="agent-harmful-rules"),
    path(f"{_AGENT}/more", views.more, name="agent-more"),
]
