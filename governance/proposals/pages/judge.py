"""The judge's page: set it up, see it work, measure it, and cap what it costs."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from governance.evaluation import selectors as evaluation
from governance.evaluation.actions import endpoints
from governance.evaluation.forms import EndpointForm
from governance.evaluation.judge.labelled_edits import shipped
from governance.evaluation.models import Use
from governance.proposals.actions import measure_judge
from governance.proposals.actions.recheck import judge_what_waits
from governance.proposals.selectors.examined import last_judged
from memory.errors import Conflict
from memory.web.forms import cleaned
from memory.workspaces.actions.workspaces import set_policy
from memory.workspaces.pages.base import PageRequest, done, page


class CapForm(forms.Form):
    cap = forms.IntegerField(
        label="Most tokens in a month",
        min_value=0,
        max_value=10**12,
        required=False,
        help_text="Past it, changes go unread by the judge, and say so. Empty means no cap.",
    )


@page()
def index(request: PageRequest) -> HttpResponse:
    workspace = request.actor.workspace
    judge = evaluation.judge_of(workspace)
    own = None if judge is None or judge.is_operators else judge
    tests = workspace.measurements.filter(judge=judge.fingerprint if judge else "")
    context = {
        "judge": judge,
        "form": EndpointForm(Use.JUDGE, own),
        "latest": tests.order_by("id").last(),
        "measurement": judge and evaluation.measurements(workspace).get(judge.fingerprint),
        "last_check": judge and last_judged(judge),
        "edits": len(shipped()),
        "past_decisions": 2 * measure_judge.PAST_DECISIONS,
        "tokens": evaluation.tokens_this_month(workspace),
        "is_past_cap": evaluation.is_past_token_cap(workspace),
        "cap_form": CapForm(initial={"cap": workspace.policy.judge_monthly_tokens}),
    }
    return render(request, "proposals/judge.html", context)


@page("POST")
def save(request: PageRequest) -> HttpResponse:
    request.actor.require_admin("set the judge")
    values = cleaned(EndpointForm(Use.JUDGE, None, request.POST))
    endpoints.set_endpoint(request.actor, Use.JUDGE, **values)
    try:
        seconds = endpoints.try_endpoint(request.actor, Use.JUDGE)
    except Conflict as failure:
        raise Conflict(f"It is saved, but does not work yet. {failure.detail}") from None
    judge_what_waits(request.actor)
    return _back(request, f"The judge is saved, and read a sample change in {seconds:.1f} s.")


@page("POST")
def remove(request: PageRequest) -> HttpResponse:
    endpoints.remove_endpoint(request.actor, Use.JUDGE)
    return _back(request, "The judge is removed.")


@page("POST")
def measure(request: PageRequest) -> HttpResponse:
    measure_judge.start(request.actor)
    return _back(request)


@page("POST")
def cap(request: PageRequest) -> HttpResponse:
    request.actor.require_admin("cap the judge's tokens")
    workspace, most = request.actor.workspace, cleaned(CapForm(request.POST))["cap"]
    rules = workspace.rules | {"judge_monthly_tokens": most}
    set_policy(request.actor, rules, replacing=workspace.policy_version)
    workspace.refresh_from_db()
    judge_what_waits(request.actor)
    return _back(request, "There is no cap." if most is None else "The cap is saved.")


def _back(request: PageRequest, message: str = "") -> HttpResponse:
    return done(request, reverse("judge", args=[request.actor.workspace.slug]), message)
