from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from governance.drift.alarms import actions, selectors
from memory.web.pagination import Page
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.selectors import actor_names


@page()
def index(request: PageRequest, alarm_id: str = "") -> HttpResponse:
    """All of them, or the one that a notification links to."""
    actor = request.actor
    found = selectors.alarms(actor)
    if alarm_id:
        found = found.filter(id=selectors.alarm(actor, alarm_id).id)
    else:
        found = found.filter(cleared_at__isnull=request.GET.get("tab") != "cleared")
    shown = Page.of(request, found)
    names = actor_names(actor, (each.acknowledged_by for each in shown.rows))
    return render(request, "drift/alarms.html", {"page": shown, "names": names, "is_one": alarm_id})


@page("POST")
def acknowledge(request: PageRequest, alarm_id: str) -> HttpResponse:
    actions.acknowledge(request.actor, alarm_id)
    address = reverse("drift-alarms", args=[request.actor.workspace.slug])
    return done(request, address, "Acknowledged. It clears when its cause is gone.")
