"""One sampled run at a time, shown without the scores that it already has."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlencode

from governance.drift import permissions, runs_to_score
from memory.errors import Invalid
from memory.records import selectors as records
from memory.runs.actions.report_outcome import report_outcome
from memory.runs.models import OutcomeSource
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.pages.base import PageRequest, done, page

SCORES = {"good": 1.0, "bad": 0.0}
WRITTEN_SHOWN = 30


@page()
def next_run(request: PageRequest) -> HttpResponse:
    """Everyone goes from the newest down, so that two people meet on the same runs."""
    actor = request.actor
    waiting = runs_to_score.to_score(actor).order_by("-id")
    if before := request.GET.get("before"):
        waiting = waiting.filter(id__lt=before)
    run = waiting.first()
    context: dict[str, object] = {
        "run": run,
        "share": 100 * permissions.rules_of(actor).label_share,
    }
    if run:
        note_viewing(actor, [run.subject_id])
        written = records.records(actor).exclude(run="").filter(run=run.id, restricted=False)
        context["written"] = written.order_by("id")[:WRITTEN_SHOWN]
    return render(request, "drift/scoring.html", context)


@page("POST")
def score(request: PageRequest, run_id: str) -> HttpResponse:
    given = SCORES.get(request.POST.get("score", ""))
    if given is None:
        raise Invalid("Choose good or bad.")
    report_outcome(request.actor, run_id, score=given, source=OutcomeSource.HUMAN)
    address = reverse("drift-scoring", args=[request.actor.workspace.slug])
    return done(request, f"{address}?{urlencode({'before': run_id})}", "Scored.")
