"""Why did the agent believe this? A run's context, traced to sources, proposals and approvers."""

from dataclasses import dataclass

from django.http import HttpResponse
from django.shortcuts import render

from governance.proposals.selectors import provenance
from governance.proposals.selectors.provenance import Origin
from memory.formats.entries import EntryData
from memory.records import selectors as records
from memory.records.models import Record
from memory.records.wording import searchable_text
from memory.runs import selectors as runs
from memory.runs.models import Run, ServedVersion
from memory.runs.served import as_served, assignments
from memory.text.terms import terms_of
from memory.text.tokens import fold
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor
from memory.workspaces.pages.base import page
from memory.workspaces.pages.private_search import SearchRequest, private_search
from memory.workspaces.selectors import actor_names

WRITTEN_SHOWN = 50


@dataclass(frozen=True)
class ServedEntry:
    entry: EntryData
    origin: Origin
    evidence: list[Record]
    is_revoked: bool


@page("GET", "POST")
@private_search("q", authorize=runs.run)
def run(request: SearchRequest, run_id: str) -> HttpResponse:
    actor, words = request.actor, request.search.get("q", "").strip()
    found = runs.run(actor, run_id)
    note_viewing(actor, [found.subject_id])
    outcomes = list(found.outcomes.order_by("reported_at"))
    served = list(found.records.all())
    by_id = records.records(actor).in_bulk([each.record_id for each in served])
    written = records.records(actor).exclude(run="").filter(run=found.id).order_by("id")
    people = [*(each.reporter for each in outcomes), *(each.decided_by for each in by_id.values())]
    versions = [
        (each, _entries(actor, each, words)) for each in found.versions.select_related("document")
    ]
    return render(
        request,
        "runs/run.html",
        {
            "run": found,
            "versions": [(each, entries) for each, entries in versions if entries or not words],
            "records": [
                (by_id[each.record_id], each.explanation, each.span)
                for each in served
                if _bears_on(words, searchable_text(by_id[each.record_id]))
            ],
            "written": written[:WRITTEN_SHOWN],
            "wrote_more": written[WRITTEN_SHOWN:].exists(),
            "resumed": Run.objects.filter(checkpoints=found.resumed).first(),
            "arms": assignments(found.id).values(),
            "outcomes": outcomes,
            "used": {each for outcome in outcomes for each in outcome.used},
            "names": actor_names(actor, filter(None, people)),
            "checkpoint_count": found.checkpoints.count(),
        },
    )


def _entries(actor: Actor, served: ServedVersion, words: str) -> list[ServedEntry]:
    contents = as_served(served)
    entries = [entry for entry in contents.entries if _bears_on(words, entry.body)]
    origins = provenance.origins_of_entries(actor, served.document, entries)
    cited = records.records(actor).in_bulk({i for o in origins.values() for i in o.evidence})
    return [
        ServedEntry(
            entry,
            origin,
            [cited[each] for each in origin.evidence if each in cited],
            entry.id in contents.revoked,
        )
        for entry in entries
        if (origin := origins[entry.revision])
    ]


def _bears_on(said: str, text: str) -> bool:
    """An agent rarely quotes its memory, so half of the words, or any three, are enough."""
    if fold(said) in fold(text):
        return True
    asked = set(terms_of(said).tolist())
    return len(asked.intersection(terms_of(text).tolist())) >= min(len(asked) / 2, 3) > 0
