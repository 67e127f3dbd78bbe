"""The report: one HTML file that says what happened, who was served it, and what was done."""

from pathlib import Path

from django.contrib.staticfiles import finders
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.http import content_disposition_header

from governance.incidents import selectors
from governance.incidents.models import Type
from governance.incidents.overview import Overview
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor


def report(actor: Actor, incident_id: str) -> HttpResponse:
    incident = selectors.fresh(actor, incident_id)
    overview = Overview(actor, incident)
    listed = overview.served + overview.served_a_rule
    note_viewing(actor, [*overview.subjects_shown, *(each.subject_id for each in listed)])
    context = {
        "incident": incident,
        "overview": overview,
        "workspace": actor.workspace,
        "checkpoints": incident.items.filter(type=Type.CHECKPOINT).order_by("at"),
        "made_at": timezone.now(),
        "stylesheet": Path(str(finders.find("app.css"))).read_text("utf-8"),
        "is_file": True,
    }
    disposition = content_disposition_header(True, f"{incident.id}.html")
    return HttpResponse(
        render_to_string("incidents/report.html", context),
        headers={"Content-Disposition": disposition},
    )
