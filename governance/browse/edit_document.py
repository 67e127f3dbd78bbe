"""People's own proposals. They go through the same gate as an agent's."""

from dataclasses import replace

from django.http import HttpResponse
from django.shortcuts import render

from governance.browse.forms import EditForm, NewDocumentForm
from governance.proposals.actions.propose import Submitted, propose
from governance.proposals.drafts import Draft, check_name
from memory.documents import selectors as documents
from memory.errors import Conflict, NotFound
from memory.formats.entries import Kind
from memory.formats.merge import render as text_of
from memory.formats.paths import check_path
from memory.web import textarea
from memory.web.forms import beside, cleaned
from memory.web.pagination import whole_number
from memory.workspaces import selectors as people
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor
from memory.workspaces.pages.base import PageRequest, done, page


@page("GET", "POST")
def new(request: PageRequest) -> HttpResponse:
    documents.require_review(request.actor, None, "propose a document")
    agents = list(people.agents(request.actor).values_list("id", "name"))
    form = NewDocumentForm(request.POST if request.method == "POST" else None, agents)
    if request.method == "GET":
        return render(request, "documents/new.html", {"form": form})
    values = cleaned(form)
    with beside("name"):
        check_name(values["name"])
        _refuse_taken_name(request.actor, values["name"], values["agent"], values["subject"])
    kind = Kind(values["kind"])
    text = textarea.whole_text(kind, (), values["text"])
    with beside("path"):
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
    query, kind = request.POST or request.GET, Kind(document.kind)
    number = whole_number(query.get("base_version"), "The version")
    base = documents.contents(request.actor, document, number)
    entry = next((each for each in base.entries if each.id == query.get("entry")), None)
    if query.get("entry") and entry is None:
        raise NotFound("That entry is not in the live version.")
    if kind is Kind.SETTING:
        entry = None
    elif kind is Kind.FILE:
        entry = next(iter(base.entries), None)
        if entry and entry.blob is not None:
            raise Conflict("A binary file cannot be edited here. Import the new one.")

    whole = "" if kind is Kind.SKILL else text_of(kind, base.entries)
    form = EditForm(
        request.POST if request.method == "POST" else None,
        {
            "base_version": base.number,
            "entry": entry and entry.id,
            "text": entry.body if entry else whole,
        },
        label=(entry and entry.path) or "Text",
        is_new_file=kind is Kind.SKILL and not entry,
    )
    if request.method == "GET":
        note_viewing(request.actor, [document.subject_id])
        context = {"document": document, "entry": entry, "form": form}
        return render(request, "documents/edit.html", context)

    values = cleaned(form)
    typed = values["text"]
    draft = Draft(rationale=values["rationale"], base_version=base.number)
    if kind is Kind.SKILL:
        path = entry.path if entry else values["path"]
        file = textarea.file_with(entry, typed) if typed.strip() else None
        draft = replace(draft, files={path: file})
    elif kind is Kind.FILE:
        draft = replace(draft, text=textarea.file_with(entry, typed).text)
    elif entry:
        draft = replace(draft, text=textarea.text_with(base.entries, entry.id, typed))
    else:
        draft = replace(draft, text=textarea.whole_text(kind, base.entries, typed))
    with beside("text"):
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
