import json

from django.http import HttpResponse
from django.shortcuts import render

from governance.importers import selectors
from governance.importers.actions.run_import import bring_in
from governance.importers.readers.detect_format import read_uploads
from governance.importers.readers.result import LABELS, Choices, DateOrder, Hints
from governance.importers.reports import Target
from memory.documents.selectors import steering
from memory.errors import Invalid
from memory.web.forms import beside
from memory.workspaces import selectors as people
from memory.workspaces.pages.base import PageRequest, page

_DATE_ORDERS: dict[str, DateOrder] = {"dmy": "dmy", "mdy": "mdy"}
_MORE = "under More choices"
_HINTS = Hints(subject="under Customer id", dates=_MORE, from_agent=_MORE, subject_at=_MORE)
_LABELS = {"": 0} | {str(number): number for number in range(1, LABELS + 1)}


@page("GET", "POST")
def upload(request: PageRequest) -> HttpResponse:
    """A preview keeps nothing: to import, the browser sends the files that it still holds."""
    actor, form = request.actor, request.POST
    actor.require_reviewer("import")
    if request.method == "GET":
        under_way = selectors.unfinished(actor)
        context = {"agents": people.agents(actor), "under_way": under_way}
        return render(request, "importers/import.html", context)
    uploads = _uploads(request)
    if not uploads:
        with beside("files"):
            raise Invalid("Choose files or a folder to import.")
    agent = people.agent(actor, form.get("agent", ""))
    target = Target(agent, form.get("subject", "").strip(), "shared" in form)
    order = _DATE_ORDERS.get(form.get("dates", ""), "")
    if (subject_at := _LABELS.get(form.get("subject_at", ""))) is None:
        with beside("subject_at"):
            raise Invalid(f"The person's label is a number from 1 to {LABELS}.")
    choices = Choices(order, form.get("from_agent", "").strip(), _HINTS, subject_at)
    haul = read_uploads(uploads, choices, steering(actor, agent))
    dry_run = "preview" in form
    report = bring_in(actor, target, haul, dry_run=dry_run)
    watched = report.upload and selectors.upload(actor, report.upload.id)
    return render(
        request,
        "importers/imported.html",
        {"imported": report, "dry_run": dry_run, "upload": watched},
    )


@page()
def progress(request: PageRequest, import_id: str) -> HttpResponse:
    context = {"upload": selectors.upload(request.actor, import_id)}
    return render(request, "importers/progress.html", context)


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
