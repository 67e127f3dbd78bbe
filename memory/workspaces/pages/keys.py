"""Issuing and revoking keys and tokens. A secret is shown once, in the answer to its POST."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from memory.web.forms import beside, cleaned
from memory.workspaces import selectors
from memory.workspaces.actions import keys
from memory.workspaces.pages.base import PageRequest, done, page


class KeyForm(forms.Form):
    label = forms.CharField(required=False)
    days = forms.IntegerField(
        label="Lifetime", required=False, min_value=1, max_value=keys.MOST_DAYS
    )


@page("POST")
def issue_key(request: PageRequest, agent_id: str) -> HttpResponse:
    agent = selectors.agent(request.actor, agent_id)
    given = _label_and_days(request)
    with beside("label"):
        secret = keys.issue_key(request.actor, agent.id, **given)
    held = selectors.keys(request.actor).filter(agent=agent)
    return render(request, "workspaces/keys.html", {"agent": agent, "keys": held, "secret": secret})


@page("POST")
def issue_token(request: PageRequest) -> HttpResponse:
    actor = request.actor
    given = _label_and_days(request)
    with beside("label"):
        secret = keys.issue_token(actor, actor.id, **given)
    held = selectors.keys(actor).filter(member=actor.member)
    return render(request, "workspaces/keys.html", {"keys": held, "secret": secret})


@page("POST")
def revoke(request: PageRequest, key_id: str) -> HttpResponse:
    key, slug = keys.revoke_key(request.actor, key_id), request.actor.workspace.slug
    if key.member is None:
        back = reverse("agent-settings", args=[slug, key.agent_id])
        return done(request, back, "The key is revoked.")
    is_own = key.member == request.actor.member
    back = reverse("account") if is_own else reverse("member", args=[slug, key.member.user_id])
    return done(request, back, "The token is revoked.")


def _label_and_days(request: PageRequest) -> dict[str, Any]:
    given = cleaned(KeyForm(request.POST))
    return {"label": given["label"], "days": given["days"] or keys.DEFAULT_DAYS}
