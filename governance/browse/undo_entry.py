"""Proposing to remove one entry, or to put back an earlier wording of it."""

from django.http import HttpResponse
from django.shortcuts import render

from governance.browse.documents import document_context
from governance.browse.edit_document import proposed
from governance.browse.forms import RemoveEntryForm
from governance.proposals.actions.propose import propose
from governance.proposals.actions.rollback import propose_earlier_wording
from governance.proposals.drafts import Draft
from memory.documents import selectors as documents
from memory.errors import NotFound
from memory.formats.entries import Kind
from memory.formats.skills import is_main_file
from memory.web.forms import cleaned
from memory.web.pagination import whole_number
from memory.workspaces.pages.base import PageRequest, page


@page("GET", "POST")
def remove(request: PageRequest, document_id: str, entry_id: str) -> HttpResponse:
    actor = request.actor
    document, context = document_context(request, document_id)
    documents.require_review(actor, document, "propose changes")
    # The version that was read, so that words which changed meanwhile are not removed unseen.
    number = whole_number(request.POST.get("base_version"), "The version")
    base = documents.contents(actor, document, number)
    entry = next((each for each in base.entries if each.id == entry_id), None)
    if entry is None:
        raise NotFound("That entry is not in the live version.")
    if request.method == "GET":
        is_harmful = "harmful" in request.GET
        reason = "It goes with worse outcomes." if is_harmful else ""
        context |= {
            "form": RemoveEntryForm(initial={"base_version": base.number, "rationale": reason}),
            "entry": entry,
            "is_harmful": is_harmful,
            "is_main_file": document.kind == Kind.SKILL and is_main_file(entry.path),
        }
        return render(request, "documents/remove_entry.html", context)
    draft = Draft(
        rationale=cleaned(RemoveEntryForm(request.POST))["rationale"],
        base_version=base.number,
        operations=[{"op": "remove", "entry": entry.id}],
    )
    return proposed(request, propose(actor, document.id, draft))


@page("POST")
def put_back(request: PageRequest, document_id: str, entry_id: str) -> HttpResponse:
    number = whole_number(request.POST.get("version"), "The version") or 0
    rationale = request.POST.get("rationale", "")
    submitted = propose_earlier_wording(request.actor, document_id, entry_id, number, rationale)
    return proposed(request, submitted)
