"""What pages with charts share: a period, and each chart as CSV."""

from collections.abc import Mapping, Sequence
from typing import IO, cast

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from governance.drift.dashboards.charts import PERIODS, Chart
from memory.errors import Invalid, NotFound
from memory.web.pagination import whole_number
from memory.workspaces.pages.base import PageRequest


def period(request: PageRequest, usual: int = 30) -> int:
    days = whole_number(request.GET.get("days"), "The period") or usual
    if days not in PERIODS:
        raise Invalid(f"The period must be one of these, in days: {', '.join(map(str, PERIODS))}.")
    return days


def with_charts(
    request: PageRequest, template: str, charts: Sequence[Chart], context: Mapping[str, object]
) -> HttpResponse:
    if (key := request.GET.get("csv")) is None:
        drawn = [each for each in charts if each.shown]
        return render(request, template, {**context, "charts": drawn, "periods": PERIODS})
    chart = next((each for each in charts if each.key == key), None)
    if chart is None:
        raise NotFound("This page has no such chart.")
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, f"{key}.csv") or ""
    chart.write_csv(cast(IO[str], response))
    return response
