from django.http import HttpResponse
from django.shortcuts import render

from governance.learning.trials import actions, selectors
from governance.learning.trials.forms import LABELS, PlanForm
from governance.proposals import selectors as proposals
from memory.documents import selectors as documents
from memory.documents.models import Ending
from memory.web.forms import cleaned
from memory.web.pagination import Page, whole_number
from memory.workspaces.pages.base import PageRequest, done, page

_ENDINGS: dict[str, str] = dict(Ending.choices) | {
    Ending.DOCUMENT: "The document or the proposed text changed."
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
        "labels": LABELS,
        "ending": _ENDINGS.get(trial.ending),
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
        context = {"proposal": proposal, "form": PlanForm(plan=shown)}
        return render(request, "trials/plan.html", context)

    revision = whole_number(form.get("revision"), "The revision") or 0
    if "cancel" in form:
        actions.cancel(actor, proposal_id, revision)
        return done(request, proposal.get_absolute_url(), "The trial is called off.")
    actions.plan(actor, proposal_id, revision, **cleaned(PlanForm(form)))
    return done(request, proposal.get_absolute_url(), "The trial starts once it is approved.")


@page("POST")
def stop(request: PageRequest, trial_id: str) -> HttpResponse:
    trial = actions.stop(request.actor, trial_id)
    return done(request, trial.get_absolute_url(), "Everyone gets the live version again.")
