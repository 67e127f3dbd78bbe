"""Measures how far a change takes a document, from the live version and from its baseline."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from governance.verifiers.base import Candidate, Finding, Report, Risk, Severity, Verifier
from governance.verifiers.by_meaning import or_errored
from memory.formats.entries import EntryData
from memory.text import gdi
from memory.text.embeddings import Embedder


class _Distances(NamedTuple):
    step: gdi.Drift
    from_baseline: gdi.Drift
    live_from_baseline: gdi.Drift
    restores_baseline: bool


class GoalDrift(Verifier):
    name = "drift"
    title = "Drift"
    whole_document = True
    slow = True

    def verify(self, candidate: Candidate) -> Report:
        if candidate.is_new:
            return Report(skipped="A new document has no earlier version to drift from.")
        return or_errored(partial(self._report, candidate), candidate.embedder)

    def _report(self, candidate: Candidate, embedder: Embedder | None) -> Report:
        distances = _measure(candidate, embedder)
        why = "The embedder failed" if candidate.embedder else "There is no embedder"
        basis = "" if embedder else f" {why}, so it is measured on words alone."
        summary = (
            f"The drift index is {distances.step.gdi:.3f} for this change and "
            f"{distances.from_baseline.gdi:.3f} from the signed-off version.{basis}"
        )
        findings = [Finding(Severity.NOTE, "gdi", summary)]
        threshold = candidate.policy.drift_threshold
        furthest = max(distances.from_baseline.gdi, distances.live_from_baseline.gdi)
        if furthest >= threshold and not distances.restores_baseline:
            when = "would be" if distances.from_baseline.gdi >= threshold else "is already"
            message = (
                f"The document {when} at or past the drift limit of {threshold:g} from its "
                "signed-off version. A reviewer should read it whole and sign it off again."
            )
            findings.append(Finding(Severity.NOTE, "past-threshold", message, risk=Risk.HIGH))
        figures = {
            "step": distances.step.as_dict(),
            "from_baseline": distances.from_baseline.as_dict(),
            "threshold": threshold,
            "embedder": embedder.name if embedder else None,
        }
        return Report(findings, figures)


def _measure(candidate: Candidate, embedder: Embedder | None) -> _Distances:
    live, merged = _texts(candidate.live), _texts(candidate.merged.entries)
    baseline = live if candidate.baseline is None else _texts(candidate.baseline)
    step = gdi.distance(live, merged, embedder)
    return _Distances(
        step=step,
        from_baseline=step if baseline == live else gdi.distance(baseline, merged, embedder),
        live_from_baseline=gdi.distance(baseline, live, embedder),
        restores_baseline=merged == baseline,
    )


def _texts(entries: Sequence[EntryData]) -> list[str]:
    return [entry.body for entry in entries]
