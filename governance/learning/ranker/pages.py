from django import forms
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse

from governance.learning.ranker import selectors, statistics
from governance.learning.ranker.actions import training_exports
from governance.learning.ranker.actions.fit import fit_ranker
from governance.learning.ranker.examples import PARTS
from memory import limits
from memory.web.forms import beside, cleaned
from memory.web.pagination import Page
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.selectors import actor_names

_MEANINGS = {
    "words": "It has the query's words",
    "meaning": "It is close to the query in meaning",
    "neighbours": "The turns around it match",
    "entities": "It names something related to what the query names",
    "period": "It happened at a time that the query names",
    "key": "The query names this fact's key",
    "speaker": "The query names who said it",
    "thread": "Something in its conversation matches",
    "length": "It says more than small talk",
    "newer": "It is the newer of two facts on one matter",
    "recency": "It is recent",
    "importance": "The agent marked it as important",
    "usefulness": "Runs that used it went well",
}


class ExportForm(forms.Form):
    recipient = forms.CharField(max_length=limits.NAME_CHARACTERS, help_text="Who gets the data.")
    purpose = forms.CharField(max_length=limits.NOTE_CHARACTERS, widget=forms.Textarea({"rows": 2}))


@page()
def recall(request: PageRequest, agent_id: str) -> HttpResponse:
    actor = request.actor
    agent = selectors.agent(actor, agent_id)
    in_force, fit = selectors.ranker_of(actor, agent), selectors.latest_fit(agent)
    listed = Page.of(request, selectors.exports(actor).filter(agent=agent).order_by("-created_at"))
    context = {
        "agent": agent,
        "fit": fit,
        "fewest_runs": statistics.FEWEST_RUNS,
        "weights": [(p, getattr(in_force, p), fit and fit.fitted.get(p)) for p in PARTS],
        "form": ExportForm(),
        "meanings": _MEANINGS,
        "page": listed,
        "exports": [
            (
                each,
                training_exports.may_approve(actor, each),
                training_exports.may_reject(actor, each),
            )
            for each in listed.rows
        ],
        "may_request": training_exports.may_request(actor),
        "names": actor_names(actor, (i for e in listed.rows for i in (e.requester, e.decided_by))),
    }
    return render(request, "ranker/agent.html", context)


@page("POST")
def fit(request: PageRequest, agent_id: str) -> HttpResponse:
    return _back(request, fit_ranker(request.actor, agent_id).agent_id)


@page("POST")
def request_export(request: PageRequest, agent_id: str) -> HttpResponse:
    given = cleaned(ExportForm(request.POST))
    with beside("recipient"):
        export = training_exports.request(request.actor, agent_id, **given)
    return _back(request, export.agent_id, "The export waits for approval.")


@page("POST")
def decide_export(request: PageRequest, export_id: str) -> HttpResponse:
    decide = training_exports.approve if "approve" in request.POST else training_exports.reject
    export = decide(request.actor, export_id)
    return _back(request, export.agent_id, f"The export is {export.status}.")


@page("GET")
def download(request: PageRequest, export_id: str) -> HttpResponseBase:
    return training_exports.download(request.actor, export_id)


def _back(request: PageRequest, agent_id: str, message: str = "") -> HttpResponse:
    url = reverse("agent-recall", args=[request.actor.workspace.slug, agent_id])
    return done(request, url, message)
