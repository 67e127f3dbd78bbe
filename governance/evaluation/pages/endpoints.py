"""The admins' page of endpoints and check keys. A secret is shown once, in the answer to a POST."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from governance.evaluation import selectors
from governance.evaluation.actions import check_keys, endpoints
from governance.evaluation.forms import EndpointForm
from governance.evaluation.models import Use
from memory.web.forms import cleaned
from memory.web.pagination import whole_number
from memory.workspaces.actions.keys import DEFAULT_DAYS
from memory.workspaces.pages.base import PageRequest, done, page

_PURPOSES: dict[str, str] = {
    Use.RUNNER: "Your own agent, behind a signed call. Replay sends it golden cases and past "
    "episodes, each with a scratch copy of memory.",
    Use.MODEL: "A model. Where there is no runner, it is sent the same and "
    "stands in for the agent.",
    Use.JUDGE: "A model that reads each change as data. It can raise a "
    "proposal's risk, and never lower it.",
    Use.SECOND_JUDGE: "Sees only the judge's fixed answer and the policy. If it is not set, the "
    "judge's endpoint is asked again, in a fresh conversation.",
    Use.REFLECTION: "A model that reads an agent's episodes and documents, "
    "drafts proposals for review, and extracts facts and summaries.",
}


@page()
def index(request: PageRequest) -> HttpResponse:
    request.actor.require_admin("see endpoints")
    context = {
        "cards": [_card(request, use) for use in Use.values if use != Use.JUDGE],
        "keys": selectors.check_keys(request.actor),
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
    days = whole_number(request.POST.get("days"), "The lifetime")
    secret = check_keys.issue_check_key(
        request.actor, request.POST.get("check", ""), days=DEFAULT_DAYS if days is None else days
    )
    context = {"secret": secret, "keys": selectors.check_keys(request.actor)}
    return render(request, "evaluation/keys.html", context)


@page("POST")
def revoke_key(request: PageRequest, key_id: str) -> HttpResponse:
    check_keys.revoke_check_key(request.actor, key_id)
    return _back(request, "The key is revoked.")


def _card(request: PageRequest, use: str) -> dict[str, object]:
    endpoint = selectors.endpoints(request.actor).filter(use=use).first()
    return {
        "use": use,
        "title": Use(use).label,
        "purpose": _PURPOSES[use],
        "endpoint": endpoint,
        "form": EndpointForm(use, endpoint),
    }


def _back(request: PageRequest, message: str) -> HttpResponse:
    return done(request, reverse("endpoints", args=[request.actor.workspace.slug]), message)
