"""A document's history: comparing, downloading, signing off and going back to its versions."""

from pathlib import PurePosixPath

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from governance.browse.documents import document_context
from governance.browse.edit_document import proposed
from governance.proposals.actions.rollback import propose_rollback
from governance.proposals.pages.titles import titles_of
from governance.proposals.selectors import provenance
from memory.documents import actions
from memory.documents import selectors as documents
from memory.documents.diffs import rows_of
from memory.errors import NotFound
from memory.formats.changes import towards
from memory.formats.entries import Kind
from memory.formats.export_files import zipped
from memory.formats.merge import merge
from memory.web.pagination import Page, whole_number
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.pages.base import PageRequest, done, page


@page()
def history(request: PageRequest, document_id: str) -> HttpResponse:
    document, context = document_context(request, document_id)
    versions = Page.of(request, documents.versions(request.actor, document))
    origins = provenance.origins_of_versions(request.actor, versions.rows)
    titles = titles_of(each.proposal for each in origins if each.proposal)
    context |= {"page": versions, "origins": origins, "titles": titles}
    return render(request, "documents/history.html", context)


@page()
def compare(request: PageRequest, document_id: str) -> HttpResponse:
    document, context = document_context(request, document_id)
    first = whole_number(request.GET.get("from"), "The version") or document.baseline
    old = documents.contents(request.actor, document, first)
    new = documents.contents(
        request.actor, document, whole_number(request.GET.get("to"), "The version")
    )
    kind = Kind(document.kind)
    merged = merge(kind, old.entries, towards(kind, old.entries, new.entries))
    context |= {"old": old, "new": new, "edits": merged.edits, "rows": rows_of(old.entries, merged)}
    return render(request, "documents/compare.html", context)


@page()
def download(request: PageRequest, document_id: str) -> HttpResponse:
    document = documents.document(request.actor, document_id, with_retired=True)
    number = whole_number(request.GET.get("version"), "The version")
    export = documents.export(request.actor, document, number)
    note_viewing(request.actor, [document.subject_id])
    if document.kind == Kind.SKILL:
        name, data = f"{document.name}.zip", zipped(export, document.name)
    elif not export.files:
        raise NotFound("This version has no file, as it was revoked. Choose another version.")
    else:
        name, data = PurePosixPath(export.files[0].path).name, export.files[0].data
    response = HttpResponse(data, content_type="application/octet-stream")
    response["Content-Disposition"] = content_disposition_header(True, name) or "attachment"
    return response


@page("POST")
def baseline(request: PageRequest, document_id: str) -> HttpResponse:
    number = whole_number(request.POST.get("version"), "The version") or 0
    document = actions.set_baseline(request.actor, document_id, number)
    return done(request, document.get_absolute_url(), f"Version {number} is signed off.")


@page("POST")
def rollback(request: PageRequest, document_id: str) -> HttpResponse:
    number = whole_number(request.POST.get("version"), "The version") or 0
    rationale = request.POST.get("rationale", "")
    return proposed(request, propose_rollback(request.actor, document_id, number, rationale))
