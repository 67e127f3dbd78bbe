"""The log by API. As on the Activity page, reading it logs no look."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from audit.log import EVENT_TYPES
from governance.compliance.activity import feed, selectors
from memory.errors import Invalid
from memory.web.periods import Paging, Period
from memory.web.serializers import Extended, Reply, Text, TextOrNull
from memory.workspaces.api.administration import MembersOnly, checked


class EventQuery(Period, Paging):
    kind = Text(required=False, help_text="An event's name, or the part before its dot.")
    actor = Text(required=False, help_text="An id, `operator` or `system`.")
    target = Text(required=False, help_text="An id.")
    document = Text(required=False, help_text="An id.")


class Event(Reply):
    id = Text()
    leaf = serializers.IntegerField(help_text="Its place in the signed log, from 0.")
    name = Text()
    at = serializers.DateTimeField()
    actor = Text()
    via = Text(help_text="browser, token, key, command, job")
    target = Text()
    document = TextOrNull()
    correlation = Text(help_text="The same for all that one request led to.")
    data = serializers.DictField()


class EventList(Reply):
    results = Event(many=True)
    next = serializers.URLField(allow_null=True, help_text="A page may be empty and have one.")
    cursor = Text(help_text="Send it later, to get what has happened since.")


class EventsView(MembersOnly):
    @extend_schema(
        summary="List audit events, the oldest first", parameters=[EventQuery], responses=EventList
    )
    def get(self, request: Request) -> Response:
        query = checked(EventQuery, request.query_params)
        kind = query.pop("kind", "")
        if kind and not any(f"{name}.".startswith(f"{kind}.") for name in EVENT_TYPES):
            kinds = sorted({name.partition(".")[0] for name in EVENT_TYPES})
            raise Invalid(f"No event is of that kind. The kinds are: {', '.join(kinds)}.")
        wanted = selectors.chosen(
            self.actor,
            kind=kind,
            by=query.pop("actor", ""),
            target=query.pop("target", ""),
            document=query.pop("document", ""),
        )
        page = feed.page(self.actor.workspace_id, wanted, **query)
        following = replace_query_param(request.build_absolute_uri(), "cursor", page.cursor)
        shown = {
            "results": [Extended(event, id=key) for key, event in page.events.items()],
            "next": following if page.has_more else None,
            "cursor": page.cursor,
        }
        return Response(EventList(shown).data)
