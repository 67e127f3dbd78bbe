"""A document's way from its baseline."""

from collections.abc import Sequence

from django.urls import reverse

from governance.drift.dashboards.charts import Chart, Series
from governance.drift.distances import Point
from memory.documents import selectors as documents
from memory.documents.models import Document
from memory.workspaces.actors import Actor

COMPONENTS = {
    "semantic": "Meaning",
    "lexical": "Vocabulary",
    "structural": "Size",
    "distributional": "Word frequencies",
}


def charts(actor: Actor, document: Document, points: Sequence[Point], limit: float) -> list[Chart]:
    numbers = [point.version for point in points]
    versions = documents.versions(actor, document).filter(number__gte=numbers[0])
    links = {
        version.number - numbers[0]: _address(actor, document, version.source)
        for version in versions.filter(number__lte=numbers[-1])
        if version.number
    }
    marks = {numbers.index(document.baseline): "Signed off"} if document.baseline in numbers else {}
    return [
        Chart(
            "gdi",
            "Drift index",
            "0 is the same text and 1 has nothing in common. Click a version to open its proposal.",
            "index",
            "Version",
            numbers,
            [
                Series(
                    "From the signed-off version", [point.from_baseline.gdi for point in points]
                ),
                Series("This edit alone", [point.step.gdi for point in points], "bars"),
            ],
            threshold=limit,
            marks=marks,
            links=links,
        ),
        Chart(
            "components",
            "The parts of the index",
            "The index is the mean of these four. Meaning counts as 0 with no embedding model.",
            "index",
            "Version",
            numbers,
            [
                Series(label, [getattr(point.from_baseline, name) for point in points])
                for name, label in COMPONENTS.items()
            ],
            marks=marks,
            links=links,
        ),
    ]


def _address(actor: Actor, document: Document, source: str) -> str:
    """A version comes from a proposal, or from the revocation of an entry."""
    if source.startswith("prp_"):
        return reverse("proposal", args=[actor.workspace.slug, source])
    return reverse("entry", args=[actor.workspace.slug, document.id, source])
