from contextlib import suppress
from typing import Any, cast

from django.conf import settings
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import content_disposition_header

from audit import archive, signing_key
from audit.checkpoints import LogCheckpoint
from audit.errors import Invalid
from audit.models import Event, Log
from governance.compliance.activity.names import names_of
from governance.compliance.integrity import actions, reports
from governance.compliance.integrity.tasks import VERIFY
from memory.jobs.models import Job
from memory.workspaces.pages.base import PageRequest, done, is_htmx, page


@page()
def integrity(request: PageRequest) -> HttpResponse:
    actor, workspace_id = request.actor, request.actor.workspace_id
    is_running = Job.objects.filter(workspace=workspace_id, name=VERIFY).exists()
    if is_running and is_htmx(request):
        # It is redrawn in place when the check is over: a reload would cancel a click on a link.
        return HttpResponse(status=204)
    report = reports.last(workspace_id)
    faults = report.faults if report and actor.sees_everything else []
    names = names_of(actor, (fault.document for fault in faults if fault.document))
    log = Log.objects.filter(workspace=workspace_id).exclude(checkpoint="").first()
    context: dict[str, Any] = {
        "report": report,
        "faults": [(fault, names.get(fault.document)) for fault in faults],
        "has_more_faults": len(faults) == reports.MOST_FAULTS,
        "is_running": is_running,
        "may_audit": actions.may_audit(actor),
        "log": log,
        "unsealed": Event.objects.filter(workspace=workspace_id, leaf=None).count(),
        "archived": archive.archived(workspace_id),
        "key": signing_key.verifier_key(workspace_id),
        "minutes": max(settings.AUDIT_VERIFY_MINUTES, 1),
        "days": settings.AUDIT_ARCHIVE_DAYS,
    }
    with suppress(Invalid):
        context["checkpoint"] = LogCheckpoint.unverified(log.checkpoint if log else "")
    return render(request, "integrity/index.html", context)


@page("POST")
def verify_now(request: PageRequest) -> HttpResponse:
    actions.verify_soon(request.actor)
    return done(request, reverse("integrity", args=[request.actor.workspace.slug]))


@page("POST")
def download(request: PageRequest) -> HttpResponse:
    response = StreamingHttpResponse(actions.export(request.actor), "application/jsonl")
    name = f"audit-{request.actor.workspace_id}.jsonl"
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return cast(HttpResponse, response)


def banner(request: HttpRequest) -> dict[str, object]:
    """The context processor behind the banner. It costs no query."""
    actor = getattr(request, "actor", None)
    report = reports.last(actor.workspace_id) if actor else None
    return {"integrity_failed_at": report.at} if report and report.faults else {}
