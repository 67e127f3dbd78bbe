from django.urls import path

from governance.learning.advisor import pages as views

_ADVISOR = "agents/<str:agent_id>/advisor"

pages = [
    path(_ADVISOR, views.sheet, name="agent-advisor"),
    path(f"{_ADVISOR}/questions", views.questions, name="agent-advisor-questions"),
    path(f"{_ADVISOR}/accept", views.accept, name="agent-advisor-accept"),
    path(f"{_ADVISOR}/sheet.md", views.download, name="agent-advisor-download"),
]
