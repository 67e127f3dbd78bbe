"""What a run is given, as it starts or when it is read again."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone

from memory.documents.snapshots import Snapshot, snapshot
from memory.runs import prompt, selectors, served
from memory.runs.models import Run, ServedVersion
from memory.runs.prompt import Excerpt
from memory.workspaces.actors import Actor


class Context(NamedTuple):
    run: Run
    versions: Sequence[ServedVersion]
    #: By document, for those on trial.
    arms: dict[str, str]
    record_ids: Sequence[str]
    #: Of the versions and records, those that may be served now.
    contents: Sequence[tuple[ServedVersion, Snapshot]]
    excerpts: Sequence[Excerpt]

    @property
    def system(self) -> str:
        return prompt.system_text((each.document, text) for each, text in self.contents)

    @property
    def rules(self) -> str | None:
        """``system`` without the subject's blocks and trials' candidates, if that differs."""
        shared = [each for each, _ in self.contents if not each.document.subject_id]
        if len(shared) == len(self.contents) and all(each.version for each in shared):
            return None
        rules = prompt.system_text(
            (each.document, snapshot(each.document, each.version or None)) for each in shared
        )
        return None if rules == self.system else rules


def read_again(actor: Actor, run_id: str) -> Context:
    """Without whatever has stopped being live since."""
    run = selectors.run(actor, run_id)
    versions = list(selectors.versions_served(run.id))
    is_on_trial = any(each.document.trial or not each.version for each in versions)
    assigned = served.assignments(run.id) if is_on_trial else {}
    still_served = {each.id for each in selectors.documents_still_served(actor, run)}
    servings = {each.record_id: each for each in selectors.records_served(run.id)}
    live = {each.id: each for each in selectors.live_records(timezone.now(), *servings)}
    return Context(
        run,
        versions,
        {document: each.arm for document, each in assigned.items()},
        list(servings),
        [(e, served.as_servable(e)) for e in versions if e.document_id in still_served],
        [Excerpt(live[id], e.span, e.date) for id, e in servings.items() if id in live],
    )
