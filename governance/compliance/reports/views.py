from datetime import timedelta

from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from governance.compliance.activity.forms import PeriodForm
from governance.compliance.reports import actions, selectors
from memory.errors import Invalid
from memory.workspaces.actors import Actor
from memory.workspaces.api.base import FileView
from memory.workspaces.pages.base import PageRequest, page

MEDIA_TYPE = "application/zip"
USUAL_DAYS = 30
CHANGES_ON_SCREEN = 100


class OversightReportView(FileView):
    @extend_schema(
        summary="Download a period's oversight report, as a ZIP of HTML and CSV",
        parameters=[
            OpenApiParameter(name, OpenApiTypes.DATE, required=True, description=description)
            for name, description in (
                ("since", "The first day, in UTC."),
                ("until", "The last day, in UTC."),
            )
        ],
        responses={(200, MEDIA_TYPE): OpenApiTypes.BINARY},
    )
    def get(self, request: Request) -> HttpResponse:
        return _attachment(self.actor, request.query_params)


@page()
def report(request: PageRequest) -> HttpResponse:
    selectors.require_reader(request.actor)
    today = timezone.now().date()
    usual = {"since": today - timedelta(days=USUAL_DAYS - 1), "until": today}
    form = PeriodForm(request.GET if request.GET.keys() & usual.keys() else usual)
    if not form.is_valid():
        return render(request, "reports/index.html", {"form": form}, status=400)
    found = selectors.oversight_report(
        request.actor, **form.cleaned_data, most_changes=CHANGES_ON_SCREEN
    )
    return render(request, "reports/index.html", {"form": form, "report": found})


@page("POST")
def download(request: PageRequest) -> HttpResponse:
    return _attachment(request.actor, request.POST)


def _attachment(actor: Actor, given: QueryDict) -> HttpResponse:
    selectors.require_reader(actor)
    form = PeriodForm(given)
    if not form.is_valid():
        raise Invalid(" ".join(f"{name}: {faults[0]}" for name, faults in form.errors.items()))
    name, content = actions.download(actor, **form.cleaned_data)
    disposition = content_disposition_header(True, name)
    return HttpResponse(content, MEDIA_TYPE, headers={"Content-Disposition": disposition})
