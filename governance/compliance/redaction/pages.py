from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from governance.compliance.activity.names import names_of
from governance.compliance.forms import RedactionForm
from governance.compliance.people.selectors import require_officer
from governance.compliance.redaction.actions import look_at, look_for_copies, redact_words
from memory.web.forms import cleaned
from memory.web.pagination import Page
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.selectors import actor_names


@page()
def redactions(request: PageRequest) -> HttpResponse:
    require_officer(request.actor)
    listed = Page.of(request, request.actor.workspace.redactions.order_by("-id"))
    names = actor_names(request.actor, (each.officer for each in listed.rows))
    targets = names_of(request.actor, (each.target for each in listed.rows))
    context = {"page": listed, "names": names, "targets": {k: v.text for k, v in targets.items()}}
    return render(request, "compliance/redactions.html", context)


@page("GET", "POST")
def redact(request: PageRequest, target_id: str) -> HttpResponse:
    actor, form = request.actor, request.POST
    if request.method == "GET":
        context = {"target_id": target_id, "text": look_at(actor, target_id).text}
        return render(request, "compliance/redact.html", context | {"form": RedactionForm()})
    require_officer(actor)
    given = cleaned(RedactionForm(form))
    words, reason = given["words"], given["reason"]
    if form.get("looked_for") != words and (copies := look_for_copies(actor, target_id, words)):
        return render(request, "compliance/copies.html", {"copies": copies, "words": words})
    _, left = redact_words(actor, target_id, words, reason, form.getlist("copy"))
    message = f"Redacted. Copies that still hold the words: {len(left)}." if left else "Redacted."
    return done(request, reverse("redact", args=[actor.workspace.slug, target_id]), message)
