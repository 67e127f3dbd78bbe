"""An agent's golden set."""

from dataclasses import replace

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from governance.evaluation import case_files, selectors
from governance.evaluation.actions import cases
from governance.evaluation.case_files import EXPECTATIONS, CaseDraft
from governance.evaluation.models import Case, Use
from memory import limits
from memory.errors import Invalid
from memory.web.pagination import Page
from memory.workspaces.models import Agent
from memory.workspaces.pages.base import PageRequest, done, page

_PARTS = [("open", "Open"), ("held-out", "Held out")]
_MOST_NAMED = 8


@page()
def index(request: PageRequest, agent_id: str) -> HttpResponse:
    agent = _agent(request, agent_id)
    found = selectors.cases(request.actor).filter(agent=agent)
    counts = found.aggregate(all=Count("id"), held=Count("id", filter=Q(held_out=True)))
    if words := request.GET.get("q", "").strip():
        holding = ((f"{name}__icontains", words) for name in ("input", *EXPECTATIONS))
        found = found.filter(Q(*holding, _connector=Q.OR))
    if part := request.GET.get("part"):
        found = found.filter(held_out=part == "held-out")
    context = {
        "agent": agent,
        "page": Page.of(request, found),
        "counts": counts,
        "parts": _PARTS,
        "can_run": agent.workspace.endpoints.filter(use__in=[Use.RUNNER, Use.MODEL]).exists(),
    }
    return render(request, "evaluation/cases.html", context)


@page("GET", "POST")
def edit(request: PageRequest, agent_id: str, case_id: str = "") -> HttpResponse:
    agent, form = _agent(request, agent_id), request.POST
    if request.method == "POST":
        expectations = {name: form.get(name, "") for name in EXPECTATIONS}
        draft = CaseDraft(form.get("input", ""), expectations, "held_out" in form)
        cases.save_case(request.actor, agent.id, draft, case_id)
        return _back(request, agent, "The case is saved.")
    case = selectors.case(request.actor, agent.id, case_id) if case_id else Case()
    context = {"agent": agent, "case": case, "is_new": not case_id}
    return render(request, "evaluation/case.html", context)


@page("POST")
def remove(request: PageRequest, agent_id: str, case_id: str) -> HttpResponse:
    agent = _agent(request, agent_id)
    cases.remove_case(request.actor, agent.id, case_id)
    return _back(request, agent, "The case is removed.")


@page("POST")
def upload(request: PageRequest, agent_id: str) -> HttpResponse:
    agent, file = _agent(request, agent_id), request.FILES.get("file")
    if file is None:
        raise Invalid("Choose a CSV, JSONL or YAML file.")
    read = case_files.read(file.name or "The file", file.read(limits.FILE_BYTES + 1))
    drafts = read.cases
    if "held_out" in request.POST:
        drafts = [replace(draft, held_out=True) for draft in drafts]
    imported = cases.import_cases(request.actor, agent.id, drafts)
    message = f"Added {imported.added} and replaced {imported.replaced}."
    if ignored := sorted(name[:30] for name in read.ignored):
        more = " and more" if len(ignored) > _MOST_NAMED else ""
        message += f" These fields were not used: {', '.join(ignored[:_MOST_NAMED])}{more}."
    if read.warning:
        messages.warning(request, read.warning)
    return _back(request, agent, message)


def _agent(request: PageRequest, agent_id: str) -> Agent:
    return selectors.owner_of_cases(request.actor, agent_id)


def _back(request: PageRequest, agent: Agent, message: str) -> HttpResponse:
    url = reverse("agent-cases", args=[request.actor.workspace.slug, agent.id])
    return done(request, url, message)
