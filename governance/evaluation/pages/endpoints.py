"""The admins' page of endpoints and check keys. A secret is shown once, in the answer to a POST."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from governance.evaluation import selectors
from governance.evaluation.actions import check_keys, endpoints
from governance.evaluation.forms import CheckKeyForm, EndpointForm
from governance.evaluation.models import Use
from memory.web.forms import beside, cleaned
from memory.workspaces.actions.keys import DEFAULT_DAYS
from memory.workspaces.pages.base import PageRequest, done, page

#: Each one's title, and what it is for.
_WORDING: dict[str, tuple[str, str]] = {
    Use.RUNNER: (
        "Runner",
        "An address at which Mnemogate can call your own agent, to test each proposal. It is sent "
        "the test cases and some past conversations, each with a throwaway copy of memory.",
    ),
    Use.MODEL: (
        "Stand-in model",
        "With no runner, this language model is sent the same, and plays the agent in those tests.",
    ),
    Use.JUDGE: (
        "Judge",
        "A model that reads each change. It can raise a proposal's risk, and never lower it.",
    ),
    Use.SECOND_JUDGE: (
        "Second judge",
        "Sees only the judge's answer and the policy, and not the proposal's text. If it "
        "is not set, the judge is asked again, in a fresh conversation.",
    ),
    Use.REFLECTION: (
        "Model that learns from past runs",
        "Reads an agent's past conversations and its documents. It drafts proposals for review, "
        "and notes facts and summaries.",
    ),
}


@page()
def index(request: PageRequest) -> HttpResponse:
    request.actor.require_admin("see endpoints")
    context = {
        "cards": [_card(request, use) for use in Use.values if use != Use.JUDGE],
        "keys": selectors.check_keys(request.actor),
        "key_form": CheckKeyForm(),
    }
    return render(request, "evaluation/endpoints.html", context)


@page("POST")
def save(request: PageRequest, use: str) -> HttpResponse:
    request.actor.require_admin("set endpoints")
    values = cleaned(EndpointForm(use, None, request.POST))
    secret = endpoints.set_endpoint(request.actor, use, renew="renew" in request.POST, **values)
    card = _card(request, use) | {"secret": secret, "is_saved": True}
    return render(request, "evaluation/endpoint.html", {"card": card})


@page("POST")
def try_it(request: PageRequest, use: str) -> HttpResponse:
    seconds = endpoints.try_endpoint(request.actor, use)
    return render(request, "evaluation/tried.html", {"seconds": seconds})


@page("POST")
def remove(request: PageRequest, use: str) -> HttpResponse:
    endpoints.remove_endpoint(request.actor, use)
    return _back(request, "The endpoint is removed.")


@page("POST")
def issue_key(request: PageRequest) -> HttpResponse:
    request.actor.require_admin("issue keys for outside checks")
    given = cleaned(CheckKeyForm(request.POST))
    days = DEFAULT_DAYS if given["days"] is None else given["days"]
    with beside("check"):
        secret = check_keys.issue_check_key(request.actor, given["check"], days=days)
    keys = selectors.check_keys(request.actor)
    context = {"secret": secret, "keys": keys, "key_form": CheckKeyForm()}
    return render(request, "evaluation/keys.html", context)


@page("POST")
def revoke_key(request: PageRequest, key_id: str) -> HttpResponse:
    check_keys.revoke_check_key(request.actor, key_id)
    return _back(request, "The key is revoked.")


def _card(request: PageRequest, use: str) -> dict[str, object]:
    endpoint = selectors.endpoints(request.actor).filter(use=use).first()
    return {
        "use": use,
        "title": _WORDING[use][0],
        "purpose": _WORDING[use][1],
        "endpoint": endpoint,
        "form": EndpointForm(use, endpoint),
    }


def _back(request: PageRequest, message: str) -> HttpResponse:
    return done(request, reverse("endpoints", args=[request.actor.workspace.slug]), message)
