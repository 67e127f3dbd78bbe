"""Credit for entries and records: how the runs that had them did, against those that did not."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef

from governance.drift import permissions, rewards
from governance.drift.rewards import ScoredRun
from governance.drift.statistics.credit import Contrast, Estimate, Verdict, estimate
from governance.drift.statistics.effects import FEWEST_RUNS, Codes, Mask
from memory.documents.models import Document, EntryRevision
from memory.documents.snapshots import snapshot
from memory.runs.models import Outcome, ServedRecord
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent

#: Credit is drawn from the latest so many scored runs, which bounds its cost.
MOST_RUNS = 5_000
MOST_RECORDS = 100


class Basis(StrEnum):
    #: Runs that reported using it, against others that were served it.
    USED = "used"
    #: Runs that were served it, against others.
    SERVED = "served"


@dataclass(frozen=True)
class Credit:
    #: The entry or record.
    id: str
    #: The entry's live revision, which alone is judged.
    revision: str
    served: int
    used: int
    basis: Basis
    estimate: Estimate

    @property
    def runs(self) -> int:
        return self.used if self.basis is Basis.USED else self.served

    @property
    def verdict(self) -> Verdict:
        return self.estimate.verdict


class _Exposure(NamedTuple):
    id: str
    revision: str
    served: Mask
    used: Mask
    #: Where being served it is compared with not being served it.
    among: Mask | None = None

    @property
    def basis(self) -> Basis:
        """Reports of use say more, unless it is reported in all its runs."""
        passed_over = np.count_nonzero(self.served & ~self.used)
        return Basis.USED if self.used.any() and passed_over >= FEWEST_RUNS else Basis.SERVED

    @property
    def contrast(self) -> Contrast:
        if self.basis is Basis.USED:
            return Contrast(self.used, self.served)
        return Contrast(self.served, self.among)


def credit_of_entries(actor: Actor, document: Document) -> list[Credit]:
    """Credit for each entry of the live version, in the document's order."""
    permissions.measured_document(actor, document.id)
    latest = rewards.scored_servings(document).reverse()[:MOST_RUNS]
    servings = list(latest.values_list("run", "version", "opened"))
    scored = rewards.scored_runs(actor, [run for run, _, _ in servings])
    servings = [each for each in servings if each[0] in scored]
    runs = [scored[run] for run, _, _ in servings]
    versions = np.array([version for _, version, _ in servings], dtype=np.intp)
    # Opening a skill's file is using it, whatever the outcome says.
    uses = _places(scored[run].used.union(opened) for run, _, opened in servings)
    revisions = EntryRevision.objects.filter(entry__document=document)
    since = {each: n for each, n in revisions.values_list("id", "version__number") if n}

    exposures = []
    for entry in snapshot(document).entries:
        served = versions >= since[entry.revision]
        used = _mask(uses[entry.id], len(runs)) & served
        exposures.append(
            _Exposure(entry.id, entry.revision, served, used, _either_side(versions, served))
        )
    return _credit(runs, exposures)


def credit_of_records(actor: Actor, agent: Agent) -> list[Credit]:
    """Credit for the records that the agent's latest runs were served most."""
    permissions.require_overview(actor)
    has_outcome = Exists(Outcome.objects.filter(run=OuterRef("id")))
    latest = agent.runs.filter(has_outcome).order_by("-created_at")[:MOST_RUNS]
    scored = rewards.scored_runs(actor, list(latest.values_list("id", flat=True)))
    runs = list(scored.values())
    given = defaultdict(list)
    rows = ServedRecord.objects.filter(run__in=list(scored), record__restricted=False)
    for run, record in rows.values_list("run", "record"):
        given[run].append(record)
    servings, uses = _places(given[run.id] for run in runs), _places(run.used for run in runs)
    subjects = np.array([run.subject or "" for run in runs])

    exposures = []
    for record in sorted(servings, key=lambda each: (-len(servings[each]), each))[:MOST_RECORDS]:
        served = _mask(servings[record], len(runs))
        # A subject's record is judged among that subject's runs, or it would be a measure of them.
        among = np.isin(subjects, np.unique(subjects[served]))
        exposures.append(_Exposure(record, "", served, _mask(uses[record], len(runs)), among))
    return _credit(runs, exposures)


def _credit(runs: Sequence[ScoredRun], exposures: Sequence[_Exposure]) -> list[Credit]:
    estimates = estimate(rewards.as_sample(runs), [each.contrast for each in exposures])
    return [
        Credit(
            each.id, each.revision, int(each.served.sum()), int(each.used.sum()), each.basis, found
        )
        for each, found in zip(exposures, estimates, strict=True)
    ]


def _either_side(versions: Codes, served: Mask) -> Mask | None:
    """The runs just before and just after it came in. Further off, other edits would count too."""
    if served.all() or not served.any():
        return None
    return np.isin(versions, [versions[~served].max(), versions[served].min()])


def _places(ids_by_run: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, ids in enumerate(ids_by_run):
        for each in ids:
            places[each].append(place)
    return places


def _mask(places: list[int], size: int) -> Mask:
    mask = np.zeros(size, dtype=np.bool_)
    mask[places] = True
    return mask
