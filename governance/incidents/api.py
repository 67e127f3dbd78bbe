from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.incidents import actions, models, rules, selectors
from governance.incidents.models import Status, Type, Verdict, Why
from governance.incidents.overview import Counts, Overview
from governance.incidents.report import report
from governance.incidents.rows import rows_for
from memory.web.pagination import PageQuery, list_of, one_page, whole_list
from memory.web.serializers import Body, Extended, Flag, Moment, Number, Reply, Text, TextOrNull
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor
from memory.workspaces.api.base import ActionView, ApiView, FileView, describe_post
from memory.workspaces.api.idempotency import Outcome

_OPTIONAL: dict[str, Any] = {"default": None, "allow_null": True}


class NewIncident(Body):
    reason = Text()
    agent = Text(**_OPTIONAL)
    origin = Text(**_OPTIONAL, help_text="How a record's origin starts, to the letter.")
    subject = Text(**_OPTIONAL)
    records = serializers.ListField(child=Text(), **_OPTIONAL)
    text = Text(**_OPTIONAL, help_text="Anywhere in a record's text or metadata, in any case.")
    since = Moment(**_OPTIONAL, help_text="When it was written.")
    until = Moment(**_OPTIONAL)
    run = Text(**_OPTIONAL, help_text="What this run wrote.")
    entry = Text(**_OPTIONAL, help_text="A bad rule: what its proposals cite, back to the source.")
    writers = Flag(default=False, help_text="Count the runs that wrote its records as exposed too.")


class ListedIncident(Reply):
    id = Text()
    status = serializers.ChoiceField(Status.values)
    reason = Text()
    origin = TextOrNull()
    text = TextOrNull()
    since = serializers.DateTimeField(allow_null=True)
    until = serializers.DateTimeField(allow_null=True)
    opened_at = serializers.DateTimeField()
    contained_at = serializers.DateTimeField(allow_null=True)
    closed_at = serializers.DateTimeField(allow_null=True)


class IncidentCounts(Reply):
    def get_fields(self) -> dict[str, Any]:
        return {name: Number(min_value=0) for name in Counts._fields}


class ReachedRule(Reply):
    entry = Text(source="entry.id")
    document = Text(source="document.id")
    text = TextOrNull(source="live.body", help_text="Null if it is no longer served.")
    earlier_text = TextOrNull(source="earlier.body")
    state = serializers.ChoiceField(rules.State.values)
    proposal = TextOrNull(source="remedy.id", help_text="It puts the earlier wording back.")


class Incident(ListedIncident):
    counts = IncidentCounts()
    rules = ReachedRule(many=True)


class IncidentItem(Reply):
    id = Text(source="item.key")
    type = serializers.ChoiceField(Type.values, source="item.type")
    why = serializers.ChoiceField(Why.values, source="item.why")
    via = TextOrNull(source="item.via", help_text="The item that led to it.")
    included = serializers.BooleanField(source="item.included")
    at = serializers.DateTimeField(source="item.at", allow_null=True)
    excerpt = Text()
    gone = serializers.BooleanField(help_text="It has been erased, or has aged out.")


class IncidentPreview(Reply):
    counts = IncidentCounts(required=False, help_text="On the first page.")
    items = IncidentItem(many=True)
    next = serializers.URLField(allow_null=True, help_text="More items.")


def _present(actor: Actor, incident: models.Incident) -> object:
    reached = rules.rules_of(incident)
    note_viewing(actor, (each.document.subject_id for each in reached))
    return Incident(Extended(incident, counts=Overview(actor, incident).counts, rules=reached)).data


class IncidentActionView(ActionView):
    """Its stored result is an id, so that no reply keeps the incident's words."""

    def reply(self, status: int, result: Any) -> Response:
        return Response(_present(self.actor, actions.see_through(self.actor, result)), status)


@describe_post("Open an incident; all the terms that are given must match", {201: Incident})
class IncidentsView(IncidentActionView):
    body = NewIncident

    @extend_schema(
        operation_id="incidents_list",
        summary="List incidents",
        parameters=[PageQuery],
        responses=list_of(ListedIncident),
    )
    def get(self, request: Request) -> Response:
        page, following = one_page(request, selectors.incidents(self.actor))
        return Response(whole_list(ListedIncident, page) | {"next": following})

    def perform(self, body: dict[str, Any]) -> Outcome:
        reason, writers = body.pop("reason"), body.pop("writers")
        terms = actions.Terms(**body)
        return 201, actions.open_incident(self.actor, reason, terms, writers=writers).id


class IncidentView(ApiView):
    @extend_schema(summary="Read an incident", responses=Incident)
    def get(self, request: Request, id: str) -> Response:
        return Response(_present(self.actor, selectors.incident(self.actor, id)))


class PreviewView(ApiView):
    @extend_schema(
        summary="List all that it reached", parameters=[PageQuery], responses=IncidentPreview
    )
    def get(self, request: Request, id: str) -> Response:
        read = selectors.incident if "cursor" in request.query_params else selectors.fresh
        incident = read(self.actor, id)
        page, following = one_page(request, incident.items.all(), key="key", usual_size=500)
        note_viewing(self.actor, (each.subject for each in page))
        shown = (Extended(row, gone=not row.thing) for row in rows_for(self.actor, page))
        counts = None if "cursor" in request.query_params else Overview(self.actor, incident).counts
        return Response(IncidentPreview({"counts": counts, "items": shown, "next": following}).data)


class ReportView(FileView):
    @extend_schema(summary="Download its report", responses={(200, "text/html"): OpenApiTypes.STR})
    def get(self, request: Request, id: str) -> HttpResponse:
        return report(self.actor, id)


class Containment(Body):
    choices = serializers.DictField(
        child=serializers.ChoiceField(["include", "exclude"]),
        default=dict,
        help_text="By the id of a record or run. Nothing is reached through one that is excluded.",
    )


@describe_post("Stop serving all that it reached", {202: Incident})
class ContainView(IncidentActionView):
    body = Containment

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        choices = {key: choice == "include" for key, choice in body["choices"].items()}
        return 202, actions.contain(self.actor, id, choices).id


class Closing(Body):
    reason = Text()


@describe_post("Serve again what it holds", {202: Incident})
class LiftView(IncidentActionView):
    body = Closing

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 202, actions.lift(self.actor, id, body["reason"]).id


@describe_post("Close one that was never contained", Incident)
class DismissView(IncidentActionView):
    body = Closing

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 200, actions.dismiss(self.actor, id, body["reason"]).id


class RuleChoice(Body):
    entry = Text()
    decision = serializers.ChoiceField(
        Verdict.values, help_text="`return` revokes its words now, and proposes the earlier ones."
    )
    reason = Text(default="", allow_blank=True, help_text="Required to keep it.")


@describe_post("Keep, revoke or return a rule that it reached", {201: Incident})
class DecisionsView(IncidentActionView):
    body = RuleChoice

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        verdict = Verdict(body["decision"])
        actions.decide_rule(self.actor, id, body["entry"], verdict, body["reason"])
        return 201, id
