"""The compliance officer's pages: the register, a request, legal holds and redaction."""

from django import forms
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone

from governance.compliance.models import (
    ACTIONABLE,
    ANSWERED,
    RequestStatus,
    RequestType,
    SubjectRequest,
    Why,
)
from governance.compliance.redaction.actions import look_at, redact_words
from governance.compliance.rights import actions, downloads, selectors
from governance.compliance.rights.preview import Previewed, previewed
from memory.errors import Invalid
from memory.web.forms import cleaned
from memory.web.pagination import Page
from memory.workspaces.actions.subjects import ensure_subject
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.selectors import actor_names

_NOTED = {
    "identity": (actions.note_identity, "The identity check is noted."),
    "extend": (actions.extend, "Extended. Tell the subject why, within the first month."),
    "refuse": (actions.refuse, "Refused. Tell the subject why, and that they may complain."),
}


class RequestForm(forms.Form):
    type = forms.ChoiceField(choices=RequestType)
    subject = forms.CharField(
        label="Subject's id", help_text="The id that your agents use for them."
    )
    identifiers = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="Names, e-mail addresses and phone numbers to search for as well, one a line.",
    )
    received_on = forms.DateField(
        initial=timezone.localdate, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )


@page("GET", "POST")
def register(request: PageRequest) -> HttpResponse:
    found, query = selectors.requests(request.actor), request.GET
    if query.get("tab") == "answered":
        found = found.filter(status__in=ANSWERED).order_by("-completed_at")
    else:
        found = found.exclude(status__in=ANSWERED).order_by("due_on", "id")
    if query.get("type"):
        found = found.filter(type=query.get("type"))
    if words := request.POST.get("q", "").strip():
        found = found.filter(Q(subject__external_id__icontains=words) | Q(id=words))
    context = {"page": Page.of(request, found), "form": RequestForm(), "types": RequestType.choices}
    return render(request, "compliance/register.html", context)


@page("POST")
def add(request: PageRequest) -> HttpResponse:
    values = cleaned(RequestForm(request.POST))
    with transaction.atomic():
        made = actions.register(
            request.actor, values["type"], values["subject"], values["received_on"]
        )
        ensure_subject(request.actor, values["subject"], _lines(values["identifiers"]))
    return done(request, made.get_absolute_url())


@page()
def detail(request: PageRequest, request_id: str) -> HttpResponse:
    found = selectors.request(request.actor, request_id)
    context = {
        "req": found,
        "is_actionable": found.status in ACTIONABLE,
        "is_moving": found.status in (RequestStatus.RUNNING, RequestStatus.PURGING),
        "names": actor_names(request.actor, filter(None, [found.officer])),
    }
    return render(request, "compliance/request.html", context)


@page("GET", "POST")
def preview(request: PageRequest, request_id: str) -> HttpResponse:
    """A fragment, which asks for itself until the search is done. A POST keeps the ticks."""
    actor, show = request.actor, request.GET.get("show", "")
    if request.method == "POST":
        actions.choose(actor, request_id, _choices(request, selectors.request(actor, request_id)))
    found = actions.preview_if_ready(actor, request_id, search_again=not request.GET)
    if not found.searched_at:
        return render(request, "compliance/searching.html", {"req": found})
    items = selectors.items(actor, found)
    if found.type == RequestType.RECTIFICATION:
        items = items.filter(Q(group__startswith="rec_") | Q(group__startswith="ent_"))
    counts = items.aggregate(
        all=Count("id"),
        namesake=Count("id", Q(may_be_namesake=True)),
        excluded=Count("id", Q(included=False)),
        **{why: Count("id", Q(why=why)) for why in Why.values},
    )
    filters = {"namesake": Q(may_be_namesake=True), "excluded": Q(included=False)}
    items = items.filter(filters.get(show, Q(why=show) if show in Why.values else Q()))
    listed = Page.of(request, items.order_by("-may_be_namesake", "-why", "id"))
    shown = previewed(found, listed.rows)
    context = {
        "req": found,
        "identifiers": selectors.identifier_uses(actor, found),
        "counts": counts,
        "page": listed,
        "items": [(each, _has_choice(found, each)) for each in shown],
    }
    return render(request, "compliance/preview.html", context)


@page("POST")
def act(request: PageRequest, request_id: str) -> HttpResponse:
    actor, form, message = request.actor, request.POST, ""
    action, found = form.get("action", ""), selectors.request(actor, request_id)
    choices = _choices(request, found)
    if action in _NOTED:
        noting, message = _NOTED[action]
        noting(actor, request_id, form.get("note", ""))
    elif action == "identify":
        actions.add_identifiers(actor, request_id, _lines(form.get("note", "")))
    elif action == "choose":
        actions.choose(actor, request_id, choices)
        message = "Your choices are saved."
    elif action == "execute":
        if found.type == RequestType.ERASURE and "sure" not in form:
            raise Invalid("Tick the box to say that you understand that erasure is for good.")
        corrections = {
            name.removeprefix("correct-"): text.replace("\r\n", "\n")
            for name in form
            if name.startswith("correct-") and (text := form.get(name, "")).strip()
        }
        actions.execute(actor, request_id, choices=choices, corrections=corrections)
    elif action == "lift":
        actions.lift_restriction(actor, request_id)
        message = "The restriction is lifted."
    else:
        raise Invalid("Choose what to do with the request.")
    return done(request, found.get_absolute_url(), message)


@page()
def download(request: PageRequest, request_id: str) -> HttpResponseBase:
    return downloads.download(request.actor, request_id)


@page("GET", "POST")
def holds(request: PageRequest) -> HttpResponse:
    actor, form = request.actor, request.POST
    selectors.require_officer(actor)
    if request.method == "POST":
        reason = None if "lift" in form else form.get("reason", "")
        actions.set_hold(actor, form.get("subject", ""), reason)
        return done(
            request,
            request.path,
            "The hold is lifted." if reason is None else "The hold is placed.",
        )
    held = actor.workspace.subjects.exclude(held_at=None).order_by("held_at")
    return render(request, "compliance/holds.html", {"page": Page.of(request, held)})


@page()
def redactions(request: PageRequest) -> HttpResponse:
    selectors.require_officer(request.actor)
    listed = Page.of(request, request.actor.workspace.redactions.order_by("-id"))
    names = actor_names(request.actor, (each.officer for each in listed.rows))
    return render(request, "compliance/redactions.html", {"page": listed, "names": names})


@page("GET", "POST")
def redact(request: PageRequest, target_id: str) -> HttpResponse:
    actor, form = request.actor, request.POST
    if request.method == "GET":
        context = {"target_id": target_id, "text": look_at(actor, target_id).text}
        return render(request, "compliance/redact.html", context)
    redact_words(actor, target_id, form.get("words", ""), form.get("reason", ""))
    return done(request, reverse("redact", args=[actor.workspace.slug, target_id]), "Redacted.")


def _choices(request: PageRequest, found: SubjectRequest) -> dict[str, bool]:
    """Only the ticks that changed, as the rest may name what has gone since it was shown."""
    ticked, excluded = set(request.POST.getlist("include")), set(found.excluded)
    shown = request.POST.getlist("shown")
    return {key: key in ticked for key in shown if (key in ticked) == (key in excluded)}


def _has_choice(found: SubjectRequest, each: Previewed) -> bool:
    """What only an identifier that was left out matches comes back with that identifier."""
    is_a_choice = each.included or each.item.group in found.excluded
    return is_a_choice and found.offers_choice_of(each.item)


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]
