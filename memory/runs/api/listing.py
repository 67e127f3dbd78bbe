"""Listing runs, the newest first."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from memory.errors import Invalid
from memory.runs import selectors
from memory.runs.api import runs
from memory.web.pagination import list_of, whole_list
from memory.web.periods import Paging, Period
from memory.web.serializers import Flag, Number, Reply, Text
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor
from memory.workspaces.api.administration import checked
from memory.workspaces.api.base import QueryView, describe_post


class _Filters(Period):
    agent = Text(required=False, help_text="A name or an id.")
    record = Text(required=False, help_text="The id of a record that was served.")
    document = Text(required=False, help_text="The id of a document that was served.")


class RunQuery(_Filters, Paging):
    pass


class RunFilters(_Filters):
    subject = Text(required=False, help_text="Your own id for the person.")


class ListedOutcome(Reply):
    source = Text()
    score = serializers.FloatField()
    self_reported = Flag(source="is_self_reported")


class ListedRun(Reply):
    id = Text()
    agent = Text(source="agent.name")
    agent_id = Text()
    subject = Text(source="subject.known_as", allow_null=True)
    query = Text()
    metadata = serializers.DictField()
    tokens = Number(min_value=0)
    budget = Number()
    outcomes = ListedOutcome(many=True)
    ended = Flag(source="has_ended")
    created_at = serializers.DateTimeField()


def _page(
    request: Request, actor: Actor, *, limit: int, cursor: str = "", **filters: Any
) -> object:
    found = selectors.listed(actor, **filters)
    rows = list((found.filter(id__lt=cursor) if cursor else found)[: limit + 1])
    page, address = rows[:limit], request.build_absolute_uri()
    note_viewing(actor, (run.subject_id for run in page))
    following = replace_query_param(address, "cursor", page[-1].id) if rows[limit:] else None
    return whole_list(ListedRun, page) | {"next": following}


class RunsView(runs.RunsView):
    @extend_schema(
        summary="List runs, the newest first",
        operation_id="runs_list",
        parameters=[RunQuery],
        responses=list_of(ListedRun),
    )
    def get(self, request: Request) -> Response:
        if "subject" in request.query_params:
            raise Invalid("Addresses get logged, so send a subject's id to POST /runs/list.")
        return Response(_page(request, self.actor, **checked(RunQuery, request.query_params)))


@extend_schema_view(post=extend_schema(parameters=[Paging]))
@describe_post("List a subject's runs; post the same to `next`", list_of(ListedRun))
class ListView(QueryView):
    body = RunFilters

    def answer(self, body: dict[str, Any]) -> object:
        return _page(self.request, self.actor, **checked(Paging, self.request.query_params), **body)
