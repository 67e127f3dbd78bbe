"""An agent's test cases."""

from dataclasses import replace

from django.contrib import messages
from django.db.models import Count, Q
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from governance.evaluation import case_files, selectors
from governance.evaluation.actions import cases
from governance.evaluation.case_files import EXPECTATIONS, CaseDraft
from governance.evaluation.forms import CaseForm, ImportCasesForm
from governance.evaluation.models import Case, Use
from memory import limits
from memory.web.forms import beside, cleaned
from memory.web.pagination import Page
from memory.web.word_search import with_each_word
from memory.workspaces.models import Agent
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.pages.private_search import SearchRequest, private_search

_PARTS = [("open", "Not held out"), ("held-out", "Held out")]
_MOST_NAMED = 8


@page("GET", "HEAD", "POST")
@private_search("q", authorize=selectors.owner_of_cases)
def index(request: SearchRequest, agent_id: str) -> HttpResponse:
    agent = _agent(request, agent_id)
    found = selectors.cases(request.actor).filter(agent=agent)
    counts = found.aggregate(all=Count("id"), held=Count("id", filter=Q(held_out=True)))
    if words := request.search.get("q", "").strip():
        found = found.filter(with_each_word(words, "input", *EXPECTATIONS))
    if part := request.search.get("part"):
        found = found.filter(held_out=part == "held-out")
    context = {
        "agent": agent,
        "page": Page.of(request, found),
        "counts": counts,
        "parts": _PARTS,
        "import_form": ImportCasesForm(),
        "can_run": agent.workspace.endpoints.filter(use__in=[Use.RUNNER, Use.MODEL]).exists(),
    }
    return render(request, "evaluation/cases.html", context)


@page("GET", "POST")
def edit(request: PageRequest, agent_id: str, case_id: str = "") -> HttpResponse:
    agent = _agent(request, agent_id)
    if request.method == "POST":
        given = cleaned(CaseForm(request.POST))
        expectations = {name: given[name] for name in EXPECTATIONS}
        draft = CaseDraft(given["input"], expectations, given["held_out"])
        cases.save_case(request.actor, agent.id, draft, case_id)
        return _back(request, agent, "The case is saved.")
    case = selectors.case(request.actor, agent.id, case_id) if case_id else Case()
    form = CaseForm(initial=model_to_dict(case))
    context = {"agent": agent, "case": case, "form": form, "is_new": not case_id}
    return render(request, "evaluation/case.html", context)


@page("POST")
def remove(request: PageRequest, agent_id: str, case_id: str) -> HttpResponse:
    agent = _agent(request, agent_id)
    cases.remove_case(request.actor, agent.id, case_id)
    return _back(request, agent, "The case is removed.")


@page("POST")
def clear(request: PageRequest, agent_id: str) -> HttpResponse:
    agent = _agent(request, agent_id)
    count = cases.clear_cases(request.actor, agent.id)
    return _back(request, agent, f"Removed {count} case{pluralize(count)}.")


@page("GET")
def export(request: PageRequest, agent_id: str) -> HttpResponse:
    agent = _agent(request, agent_id)
    name = f"{slugify(agent.name) or 'agent'}-test-cases.jsonl"
    return HttpResponse(
        cases.export_cases(request.actor, agent.id),
        content_type="application/jsonl; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


@page("POST")
def upload(request: PageRequest, agent_id: str) -> HttpResponse:
    agent, given = _agent(request, agent_id), cleaned(ImportCasesForm(request.POST, request.FILES))
    with beside("file"):
        file = given["file"]
        read = case_files.read(file.name or "The file", file.read(limits.FILE_BYTES + 1))
        drafts = read.cases
        if given["held_out"]:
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
