"""What a run had of a document: a numbered version, or a trial's candidate."""

from memory.documents.models import Assignment
from memory.documents.snapshots import UNNUMBERED, Snapshot, candidate_snapshot, snapshot
from memory.runs.models import ServedVersion


def as_served(served: ServedVersion) -> Snapshot:
    if served.version != UNNUMBERED:
        return snapshot(served.document, served.version)
    return candidate_snapshot(served.document, _arm_of(served).candidate_id)


def as_servable(served: ServedVersion) -> Snapshot:
    """The same, except that once its trial has ended a candidate gives way to the live version."""
    if served.version == UNNUMBERED and not _arm_of(served).trial.is_running:
        return snapshot(served.document)
    return as_served(served)


def assignments(run_id: str) -> dict[str, Assignment]:
    """The run's arm in each trial, by document."""
    found = Assignment.objects.filter(run=run_id).select_related("trial")
    return {each.trial.document_id: each for each in found}


def _arm_of(served: ServedVersion) -> Assignment:
    return assignments(served.run_id)[served.document_id]
