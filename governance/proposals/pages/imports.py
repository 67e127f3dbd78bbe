import json

from django.http import HttpResponse
from django.shortcuts import render

from governance.proposals.actions.importing import import_documents
from memory.errors import Invalid
from memory.formats.importing import read_uploads
from memory.workspaces import selectors as people
from memory.workspaces.pages.base import PageRequest, page


@page("GET", "POST")
def upload(request: PageRequest) -> HttpResponse:
    request.actor.require_reviewer("import")
    if request.method == "GET":
        return render(request, "documents/import.html", {"agents": people.agents(request.actor)})
    uploads = _uploads(request)
    if not uploads:
        raise Invalid("Choose files or a folder to import.")
    dry_run = "preview" in request.POST
    imported = import_documents(
        request.actor, request.POST.get("agent", ""), read_uploads(uploads), dry_run=dry_run
    )
    return render(request, "documents/imported.html", {"imported": imported, "dry_run": dry_run})


def _uploads(request: PageRequest) -> list[tuple[str, bytes]]:
    """Django keeps only a file's own name, so the page sends a folder's paths beside them."""
    in_folder = request.FILES.getlist("folder")
    try:
        paths = [str(path) for path in json.loads(request.POST.get("paths") or "[]")]
        named = list(zip(paths, in_folder, strict=True))
    except (ValueError, TypeError, RecursionError):
        raise Invalid(
            "The folder's paths did not arrive. Upload it as a ZIP file instead."
        ) from None
    named += [(file.name or "upload", file) for file in request.FILES.getlist("files")]
    return [(name, file.read()) for name, file in named]
