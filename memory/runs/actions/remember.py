"""What comes out of a run: records, and outcomes."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from django.db.models import QuerySet
from django.utils import timezone

from memory.documents.snapshots import in_batches
from memory.errors import Invalid, NotFound
from memory.formats.entries import Kind
from memory.records.actions.write import naming_place, write
from memory.records.drafts import RecordDraft, RunContext
from memory.records.models import Record, Trust
from memory.runs import selectors
from memory.runs.models import Run
from memory.runs.served import as_served
from memory.workspaces.actors import Actor
from memory.workspaces.locking import writing
from memory.workspaces.models import Agent
from memory.workspaces.prepared import Prepared


def remember(
    actor: Actor, agent: Agent, drafts: Sequence[tuple[RecordDraft, str | None]]
) -> list[Record]:
    """Write records, each with the id of its run if it has one.

    A run that has taken in an untrusted record passes that on to all that it writes afterwards.
    """
    run_ids = {run_id for _, run_id in drafts if run_id}
    if not run_ids:
        return write(actor, agent, [draft for draft, _ in drafts])
    with writing(actor.workspace_id):
        contexts = {run.id: _context_of(run) for run in _locked_runs(actor, agent, run_ids)}
        cited = {origin for draft, run_id in drafts if run_id for origin in draft.derived_from}
        trust_of = _trust_of(agent, list(cited))
        in_context = []
        for place, (draft, run_id) in enumerate(drafts):
            if run_id:
                with naming_place(place, len(drafts)):
                    if run_id not in contexts:
                        raise Invalid(f"run names {run_id[:40]!r}, which is no run of this agent.")
                known = contexts[run_id]
                draft = replace(draft, run=known)
                # A batch must come out as the same writes would, sent one by one.
                taken_in = [trust_of[each] for each in draft.derived_from if each in trust_of]
                lowest = min(known.trust, draft.own_trust, *taken_in)
                contexts[run_id] = known._replace(trust=lowest)
            in_context.append(draft)
        records = write(actor, agent, in_context)
        for run_id, known in contexts.items():
            Run.objects.filter(id=run_id).update(trust=known.trust, active_at=timezone.now())
    return records


def _locked_runs(actor: Actor, agent: Agent, ids: Collection[str]) -> Iterator[Run]:
    """Always in one order, so that two writers cannot each hold what the other wants."""
    for run_id in sorted(ids):
        with suppress(NotFound):
            if (run := selectors.run(actor, run_id, lock=True)).agent_id == agent.id:
                yield run


@Prepared
def _recalled(run_id: str) -> QuerySet[Record]:
    return Record.objects.filter(servings__run=run_id).only("text")


def _trust_of(agent: Agent, record_ids: list[str]) -> dict[str, Trust]:
    own = Record.objects.values_list("id", "trust")
    return {
        record_id: Trust(trust)
        for ids in in_batches(record_ids)
        for record_id, trust in own.filter(scope__agent=agent, id__in=ids)
    }


def _context_of(run: Run) -> RunContext:
    rules = [
        entry.body.lstrip("-*+ ")
        for served in selectors.versions_served(run.id)
        if served.document.kind != Kind.SKILL
        for entry in as_served(served).entries
    ]
    return RunContext(
        id=run.id,
        subject=run.subject.external_id if run.subject else None,
        trust=Trust(run.trust),
        served=[*(record.text for record in _recalled(run.id)), *rules],
    )
