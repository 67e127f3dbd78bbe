"""Why did the agent believe this? A run's context, traced to sources, proposals and approvers."""

from dataclasses import dataclass

from django.http import HttpResponse
from django.shortcuts import render

from governance.proposals import provenance
from governance.proposals.provenance import Origin
from memory.documents import selectors as documents
from memory.formats.entries import EntryData
from memory.records import selectors as records
from memory.records.models import Record
from memory.runs import selectors as runs
from memory.runs.models import ServedVersion
from memory.text.tokens import fold
from memory.workspaces.actors import Actor
from memory.workspaces.pages.base import PageRequest, page
from memory.workspaces.selectors import actor_names

WRITTEN_SHOWN = 50


@dataclass(frozen=True)
class ServedEntry:
    entry: EntryData
    origin: Origin
    evidence: list[Record]


@page("GET", "POST")
def run(request: PageRequest, run_id: str) -> HttpResponse:
    actor, words = request.actor, fold(request.POST.get("q", "").strip())
    found = runs.run(actor, run_id)
    outcomes = list(found.outcomes.order_by("reported_at"))
    served = list(found.records.all())
    by_id = records.records(actor).in_bulk([each.record_id for each in served])
    people = [*(each.reporter for each in outcomes), *(each.decided_by for each in by_id.values())]
    return render(
        request,
        "runs/run.html",
        {
            "run": found,
            "versions": [
                (each, _entries(actor, each, words))
                for each in found.versions.select_related("document")
            ],
            "records": [
                (by_id[each.record_id], each.explanation)
                for each in served
                if words in fold(by_id[each.record_id].text)
            ],
            "written": records.records(actor).exclude(run="").filter(run=found.id)[:WRITTEN_SHOWN],
            "outcomes": outcomes,
            "used": {each for outcome in outcomes for each in outcome.used},
            "names": actor_names(actor, filter(None, people)),
            "checkpoint_count": found.checkpoints.count(),
        },
    )


def _entries(actor: Actor, served: ServedVersion, words: str) -> list[ServedEntry]:
    contents = documents.contents(actor, served.document, served.version)
    entries = [entry for entry in contents.entries if words in fold(entry.body)]
    origins = provenance.origins_of_entries(actor, served.document, entries)
    cited = records.records(actor).in_bulk({i for o in origins.values() for i in o.evidence})
    return [
        ServedEntry(entry, origin, [cited[each] for each in origin.evidence if each in cited])
        for entry in entries
        if (origin := origins[entry.revision])
    ]
