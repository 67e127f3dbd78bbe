from django.urls import path

from governance.onboarding import pages as screens

_CONNECT = "agents/<str:agent_id>/connect"

pages = [
    path("start", screens.start, name="start"),
    path("start/checklist", screens.show_checklist, name="start-checklist"),
    path(_CONNECT, screens.connect, name="agent-connect"),
    path(f"{_CONNECT}/progress", screens.progress, name="agent-connect-progress"),
]
