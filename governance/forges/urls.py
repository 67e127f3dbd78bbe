from django.urls import path

from governance.forges import pages as screens

_FORGE = "agents/<str:agent_id>/forge"

pages = [
    path(_FORGE, screens.forge, name="agent-forge"),
    path(f"{_FORGE}/save", screens.save, name="forge-save"),
    path(f"{_FORGE}/test", screens.test, name="forge-test"),
    path(f"{_FORGE}/remove", screens.remove, name="forge-remove"),
]
