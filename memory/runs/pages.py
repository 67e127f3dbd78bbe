from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from memory.runs import selectors
from memory.web.pagination import Page
from memory.workspaces import selectors as people
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.pages.base import PageRequest, page

_FILTERS = {"agent": "agent", "subject": "subject", "record": "records__record"}


@page("GET", "POST")
def runs(request: PageRequest) -> HttpResponse:
    query = request.GET
    chosen = {field: query[name] for name, field in _FILTERS.items() if query.get(name)}
    found = selectors.runs(request.actor).filter(**chosen)
    if words := request.POST.get("q", "").strip():
        found = found.filter(
            Q(query__icontains=words) | Q(subject__external_id=words) | Q(id=words)
        )
    found = found.defer("scratchpad", "window", "summary").prefetch_related("outcomes")
    listed = Page.of(request, found.order_by("-id"))
    note_viewing(request.actor, (run.subject_id for run in listed.rows))
    context = {
        "page": listed,
        "agents": people.agents(request.actor).values_list("id", "name"),
        "is_filtered": chosen or words,
    }
    return render(request, "runs/index.html", context)
