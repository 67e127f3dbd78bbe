from dataclasses import asdict

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from governance.learning.advisor import actions, selectors
from governance.learning.advisor.advice import LADDER, QUESTIONS, Answers
from governance.learning.advisor.markdown import as_markdown
from governance.learning.advisor.sheet import sheet_of
from memory.web.forms import cleaned
from memory.workspaces import selectors as people
from memory.workspaces.models import MemoryKind
from memory.workspaces.pages.base import PageRequest, done, page


class QuestionsForm(forms.Form):
    must_remember = forms.BooleanField(required=False)
    must_improve = forms.BooleanField(required=False)
    yeses = forms.MultipleChoiceField(
        required=False, choices=list(QUESTIONS.items()), widget=forms.CheckboxSelectMultiple
    )
    failures = forms.MultipleChoiceField(
        required=False,
        choices=[(tier.name, tier.failure) for tier in LADDER],
        widget=forms.CheckboxSelectMultiple,
    )
    signal = forms.CharField(required=False, max_length=300)


@page()
def sheet(request: PageRequest, agent_id: str) -> HttpResponse:
    actor = request.actor
    agent = people.agent(actor, agent_id)
    if selectors.answers_if_any(actor, agent) is None:
        return redirect("agent-advisor-questions", actor.workspace.slug, agent.id)
    found = sheet_of(actor, agent)
    kinds = found.advice.kinds
    context = {
        "agent": agent,
        "sheet": found,
        "kinds": [MemoryKind(kind) for kind in kinds],
        "is_accepted": all(agent.allows(kind) == (kind in kinds) for kind in MemoryKind),
    }
    return render(request, "advisor/sheet.html", context)


@page("GET", "POST")
def questions(request: PageRequest, agent_id: str) -> HttpResponse:
    agent = people.agent(request.actor, agent_id)
    if request.method == "POST":
        actions.answer(request.actor, agent.id, Answers(**cleaned(QuestionsForm(request.POST))))
        return _to_sheet(request, agent.id)
    earlier = selectors.answers_if_any(request.actor, agent) or Answers()
    context = {"agent": agent, "form": QuestionsForm(initial=asdict(earlier))}
    return render(request, "advisor/questions.html", context)


@page("POST")
def accept(request: PageRequest, agent_id: str) -> HttpResponse:
    agent = actions.accept(request.actor, agent_id, request.POST.getlist("kind"))
    return _to_sheet(request, agent.id, "Accepted. Other kinds of memory are now refused.")


@page()
def download(request: PageRequest, agent_id: str) -> HttpResponse:
    agent = people.agent(request.actor, agent_id)
    name = f"{slugify(agent.name) or 'agent'}-memory-design.md"
    return HttpResponse(
        as_markdown(sheet_of(request.actor, agent), agent.name),
        content_type="text/markdown; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def _to_sheet(request: PageRequest, agent_id: str, message: str = "") -> HttpResponse:
    url = reverse("agent-advisor", args=[request.actor.workspace.slug, agent_id])
    return done(request, url, message)
