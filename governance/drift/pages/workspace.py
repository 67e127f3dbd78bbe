"""The charts of one agent, and those of the reviewers."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from governance.drift import credit, permissions, totals
from governance.drift.dashboards import reviewers
from governance.drift.dashboards.agent import AgentCharts, stale_entries
from governance.drift.pages.chart_support import period, with_charts
from governance.drift.pages.documents import credit_context
from memory.records import selectors as records
from memory.workspaces import selectors as people
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.pages.base import PageRequest, page


@page()
def overview(request: PageRequest) -> HttpResponse:
    """Kept for bookmarks and mailed links."""
    return redirect("agents", request.actor.workspace.slug)


@page()
def agent(request: PageRequest, agent_id: str) -> HttpResponse:
    actor, days = request.actor, period(request)
    found = people.agent(actor, agent_id)
    context = {
        "agent": found,
        "days": days,
        "has_outcomes": totals.days_of(actor).filter(agent=found, outcomes__gt=0).exists(),
        "stale": stale_entries(actor, found),
        "rules": permissions.rules_of(actor),
    }
    return with_charts(request, "drift/agent.html", [*AgentCharts(actor, found, days)], context)


@page()
def record_credit(request: PageRequest, agent_id: str) -> HttpResponse:
    actor = request.actor
    found = people.agent(actor, agent_id)
    credits = credit.credit_of_records(actor, found)
    shown = records.records(actor).in_bulk([each.id for each in credits])
    note_viewing(actor, [record.scope.subject_id for record in shown.values()])
    texts = {record.id: (record.text, record.get_absolute_url()) for record in shown.values()}
    return render(request, "drift/records.html", {"agent": found} | credit_context(credits, texts))


@page()
def oversight(request: PageRequest) -> HttpResponse:
    actor, days = request.actor, period(request)
    context = {"days": days, "tiles": reviewers.tiles(actor, days)}
    return with_charts(request, "drift/oversight.html", reviewers.charts(actor, days), context)
