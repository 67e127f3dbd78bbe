from django.http import HttpResponse
from django.shortcuts import render

from governance.learning.trials import actions, selectors
from governance.proposals import selectors as proposals
from memory.documents import selectors as documents
from memory.formats.trial_plan import METRICS, MOST_DAYS, MOST_POINTS, MOST_SHARE
from memory.web.pagination import Page, whole_number
from memory.workspaces.pages.base import PageRequest, done, page

_LABELS = {
    "reward": "Composite reward",
    "test": "Test scores",
    "human": "Human scores",
    "judge": "Judge scores",
    "metric": "Metric scores",
    "reported": "Runs with an outcome",
}


@page()
def index(request: PageRequest) -> HttpResponse:
    found = selectors.trials(request.actor).order_by("-started_at")
    if agent := request.GET.get("agent"):
        found = found.filter(document__agents=agent)
    return render(request, "trials/index.html", {"page": Page.of(request, found)})


@page()
def detail(request: PageRequest, trial_id: str) -> HttpResponse:
    actor = request.actor
    trial = selectors.trial(actor, trial_id)
    context = {
        "trial": trial,
        "conclusion": selectors.conclusion_of(trial),
        "figures": selectors.figures_of(trial),
        "labels": _LABELS,
        "proposal": proposals.proposals(actor).filter(id=trial.candidate.source).first(),
        "may_review": documents.may_review(actor, trial.document),
    }
    return render(request, "trials/trial.html", context)


@page("GET", "POST")
def plan(request: PageRequest, proposal_id: str) -> HttpResponse:
    actor, form = request.actor, request.POST
    proposal = proposals.proposal(actor, proposal_id)
    documents.require_review(actor, proposal.document, "plan a trial")
    if request.method == "GET":
        shown = proposal.current.trial_plan or actions.USUAL_PLAN
        context = {
            "proposal": proposal,
            "plan": shown,
            "guards": [(name, _LABELS[name], shown.guards.get(name)) for name in METRICS],
            "most": {"share": MOST_SHARE, "days": MOST_DAYS, "points": MOST_POINTS},
        }
        return render(request, "trials/plan.html", context)

    revision = whole_number(form.get("revision"), "The revision") or 0
    if "cancel" in form:
        actions.cancel(actor, proposal_id, revision)
        return done(request, proposal.get_absolute_url(), "The trial is called off.")
    points = {name: whole_number(form.get(f"guard-{name}"), "A guard") for name in METRICS}
    actions.plan(
        actor,
        proposal_id,
        revision,
        share=whole_number(form.get("share"), "The share") or 0,
        days=whole_number(form.get("days"), "The number of days") or 0,
        guards={name: each for name, each in points.items() if each is not None},
    )
    return done(request, proposal.get_absolute_url(), "The trial starts once it is approved.")


@page("POST")
def stop(request: PageRequest, trial_id: str) -> HttpResponse:
    trial = actions.stop(request.actor, trial_id)
    return done(request, trial.get_absolute_url(), "Everyone gets the live version again.")
