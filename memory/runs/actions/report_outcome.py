from collections.abc import Sequence

from django.db.models import QuerySet

from memory.errors import Forbidden, Invalid
from memory.runs import events, selectors
from memory.runs.models import Outcome, Run
from memory.runs.served import as_servable, as_served
from memory.workspaces.actors import Actor
from memory.workspaces.locking import writing
from memory.workspaces.prepared import Prepared, insert


def report_outcome(
    actor: Actor, run_id: str, *, score: float, source: str, used: Sequence[str] = ()
) -> Outcome:
    with writing(actor.workspace_id):
        run = selectors.run(actor, run_id, lock=True)
        if not (actor.agent or actor.is_reviewer):
            raise Forbidden("Only its agent or a reviewer may report a run's outcome.")
        if used and (unserved := set(used) - served_ids(run)):
            raise Invalid(f"used names {min(unserved)[:40]!r}, which this run was not served.")
        outcome = Outcome(
            run=run, source=source, reporter=actor.id, score=score, used=sorted(set(used))
        )
        # The run's lock keeps any other report out until this one is stored.
        if earlier := _reported(run.id, source, actor.id):
            outcome.id = earlier[0].id
            outcome.save(force_update=True)
        else:
            insert([outcome])
        insert([events.OUTCOME_REPORTED.build(actor, run.id, outcome=outcome.id, source=source)])
        return outcome


@Prepared
def _reported(run_id: str, source: str, reporter: str) -> QuerySet[Outcome]:
    return Outcome.objects.filter(run=run_id, source=source, reporter=reporter).only("id")


def served_ids(run: Run) -> set[str]:
    """Its records, and the entries of its versions. A skill's files were there to be opened."""
    entries = {
        entry.id
        for served in selectors.versions_served(run.id)
        for entry in (*as_served(served).entries, *as_servable(served).entries)
    }
    return entries | {each.record_id for each in selectors.records_served(run.id)}
