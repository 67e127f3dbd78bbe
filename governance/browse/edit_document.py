"""People's own proposals. They go through the same gate as an agent's."""

from dataclasses import replace

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from governance.proposals.actions.propose import Submitted, propose
from governance.proposals.drafts import Draft
from memory.documents import selectors as documents
from memory.documents.models import KIND_CHOICES
from memory.errors import Conflict, NotFound
from memory.formats.entries import Kind
from memory.formats.merge import render as text_of
from memory.formats.paths import check_path
from memory.web import textarea
from memory.web.forms import cleaned
from memory.web.pagination import whole_number
from memory.workspaces import selectors as people
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor
from memory.workspaces.pages.base import PageRequest, done, page


class NewDocumentForm(forms.Form):
    name = forms.CharField(help_text="Lower-case letters, digits and hyphens.")
    kind = forms.ChoiceField(choices=KIND_CHOICES)
    agent = forms.ChoiceField(required=False, label="For")
    subject = forms.CharField(
        required=False, label="Subject (optional)", help_text="For a core block about one person."
    )
    path = forms.CharField(
        required=False,
        label="Path (needed for a file)",
        help_text="Where it goes in a checkout, such as .claude/settings.json.",
    )
    text = forms.CharField(
        strip=False,
        widget=forms.Textarea({"rows": 16, "class": "source", "spellcheck": "false"}),
        help_text="Markdown, a skill's SKILL.md, a setting's JSON object, or a file's content.",
    )
    rationale = forms.CharField(label="Why", widget=forms.Textarea({"rows": 2}))

    def __init__(self, request: PageRequest) -> None:
        super().__init__(request.POST or None)
        agents = people.agents(request.actor).values_list("id", "name")
        self.fields["agent"].choices = [*agents, ("", "No agent yet (shared)")]  # type: ignore[attr-defined]


@page("GET", "POST")
def new(request: PageRequest) -> HttpResponse:
    documents.require_review(request.actor, None, "propose a document")
    form = NewDocumentForm(request)
    if request.method == "GET":
        return render(request, "documents/new.html", {"form": form})
    values = cleaned(form)
    _refuse_taken_name(request.actor, values["name"], values["agent"], values["subject"])
    kind = Kind(values["kind"])
    text = textarea.whole_text(kind, (), values["text"])
    path = values["path"] and check_path(values["path"])
    submitted = propose(
        request.actor,
        values["name"],
        Draft(rationale=values["rationale"], text=text, path=path),
        kind=kind,
        agent=values["agent"],
        subject=values["subject"] or None,
    )
    return proposed(request, submitted)


@page("GET", "POST")
def edit(request: PageRequest, document_id: str) -> HttpResponse:
    """Edit the whole text or one ``entry``. For a skill, no entry means a new file."""
    document = documents.document(request.actor, document_id)
    documents.require_review(request.actor, document, "propose changes")
    form, kind = request.POST or request.GET, Kind(document.kind)
    number = whole_number(form.get("base_version"), "The version")
    base = documents.contents(request.actor, document, number)
    entry = next((each for each in base.entries if each.id == form.get("entry")), None)
    if form.get("entry") and entry is None:
        raise NotFound("That entry is not in the live version.")
    if kind is Kind.SETTING:
        entry = None
    elif kind is Kind.FILE:
        entry = next(iter(base.entries), None)
        if entry and entry.blob is not None:
            raise Conflict("A binary file cannot be edited here. Import the new one.")

    if request.method == "GET":
        note_viewing(request.actor, [document.subject_id])
        whole = "" if kind is Kind.SKILL else text_of(kind, base.entries)
        context = {"document": document, "entry": entry, "text": entry.body if entry else whole}
        return render(request, "documents/edit.html", context | {"base_version": base.number})

    typed = form.get("text", "")
    draft = Draft(rationale=form.get("rationale", ""), base_version=base.number)
    if kind is Kind.SKILL:
        path = entry.path if entry else form.get("path", "").strip()
        file = textarea.file_with(entry, typed) if typed.strip() else None
        draft = replace(draft, files={path: file})
    elif kind is Kind.FILE:
        draft = replace(draft, text=textarea.file_with(entry, typed).text)
    elif entry:
        draft = replace(draft, text=textarea.text_with(base.entries, entry.id, typed))
    else:
        draft = replace(draft, text=textarea.whole_text(kind, base.entries, typed))
    return proposed(request, propose(request.actor, document.id, draft))


def proposed(request: PageRequest, submitted: Submitted) -> HttpResponse:
    message = "You have proposed this before." if submitted.is_repeat else "Proposed."
    return done(request, submitted.proposal.get_absolute_url(), message)


def _refuse_taken_name(actor: Actor, name: str, agent: str, subject: str) -> None:
    owner = people.agent(actor, agent) if agent else None
    if not subject and documents.named(actor, name, agent=owner):
        raise Conflict(
            f"There is already a document named {name!r}. Edit it, or choose another name."
        )
