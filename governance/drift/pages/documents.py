"""A document's drift, and the credit of its entries."""

from collections import Counter
from collections.abc import Mapping, Sequence

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from governance.browse.documents import document_context
from governance.drift import credit, distances, permissions, reviewer_metrics
from governance.drift.alarms import selectors as alarms
from governance.drift.credit import Credit
from governance.drift.dashboards.document import charts
from governance.drift.models import AlarmKind
from governance.drift.pages.chart_support import period, with_charts
from governance.drift.since_sign_off import changes_since_sign_off
from governance.drift.statistics.credit import Doubt, Verdict
from memory.documents import selectors as documents
from memory.workspaces.pages.base import PageRequest, page

_DOUBTS = {
    Doubt.NO_COMPARISON: "Too few runs with it, or without it",
    Doubt.INSEPARABLE: "Always together with another",
    Doubt.EXPLAINED: "Another that comes with it explains this",
    Doubt.UNCLEAR: "Could be chance",
}


@page()
def drift(request: PageRequest, document_id: str) -> HttpResponse:
    actor, days = request.actor, period(request, usual=365)
    document, context = document_context(request, document_id)
    # From the version that was live when the period began.
    older = documents.versions(actor, document).filter(
        created_at__lt=reviewer_metrics.span(days)[0]
    )
    points = distances.history(document, older.values_list("number", flat=True).first() or 1)
    threshold = permissions.rules_of(actor).drift_threshold
    context |= {
        "days": days,
        "gdi": points[-1].from_baseline.gdi,
        "threshold": threshold,
        "edits": document.version - document.baseline,
        "largest": distances.largest_step(points, document.baseline),
        "changes": changes_since_sign_off(document),
        "alarms": alarms.active(actor).filter(document=document, kind=AlarmKind.WORSE),
    }
    shown = charts(actor, document, points, threshold)
    return with_charts(request, "drift/document.html", shown, context)


@page()
def entry_credit(request: PageRequest, document_id: str) -> HttpResponse:
    actor = request.actor
    document, context = document_context(request, document_id)
    texts = {
        entry.id: (
            entry.path or entry.body,
            reverse("entry", args=[actor.workspace.slug, document.id, entry.id]),
        )
        for entry in documents.contents(actor, document).entries
    }
    credits = credit.credit_of_entries(actor, document)
    return render(request, "drift/credit.html", context | credit_context(credits, texts))


def credit_context(
    credits: Sequence[Credit], texts: Mapping[str, tuple[str, str]]
) -> dict[str, object]:
    """``texts`` has the words and the address of each. The harmful come first."""

    def order(each: Credit) -> tuple[int, bool, float]:
        is_blank = each.estimate.doubt is Doubt.NO_COMPARISON
        return [*Verdict].index(each.verdict), is_blank, each.estimate.effect

    listed = sorted((each for each in credits if each.id in texts), key=order)
    return {
        "rows": [(each, *texts[each.id]) for each in listed],
        "verdicts": Counter(each.verdict.value for each in listed),
        "has_runs": any(each.served for each in listed),
        "doubts": _DOUBTS,
        "most_runs": f"{credit.MOST_RUNS:,}",
    }
