"""Listing records by where they came from, when, and what they say."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.utils.urls import replace_query_param

from memory import limits
from memory.errors import Forbidden
from memory.records import models, selectors
from memory.records.filters import NO_SOURCE, STATES, Filters, matching
from memory.records.models import RecordKind, Source, Trust
from memory.records_api.read import Record
from memory.web.pagination import PageQuery, list_of, whole_list
from memory.web.serializers import Body, Moment, Text, TextOrNull, without_nulls
from memory.workspaces import selectors as people
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor
from memory.workspaces.api.base import QueryView, describe_post

_OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


class RecordFilters(Body):
    agent = Text(**_OPTIONAL, help_text="For a person: one agent's, rather than all.")
    subject = Text(**_OPTIONAL, help_text="An agent also gets its records that have no subject.")
    kinds = serializers.ListField(child=serializers.ChoiceField(RecordKind.values), **_OPTIONAL)
    source = serializers.ChoiceField([*Source.values, NO_SOURCE], **_OPTIONAL)
    trust = serializers.ChoiceField(Trust.labels, **_OPTIONAL)
    status = serializers.ChoiceField(STATES, **_OPTIONAL)
    origin = Text(**_OPTIONAL, help_text="How it starts. Case counts.")
    since = Moment(**_OPTIONAL, help_text="Written at or after.")
    until = Moment(**_OPTIONAL, help_text="Written at or before.")
    filter = serializers.DictField(**_OPTIONAL, help_text="Fields that the metadata must match.")
    text = Text(
        **_OPTIONAL,
        max_length=limits.QUERY_CHARACTERS,
        help_text="Words in a row, in the text, key, relation or metadata.",
    )


class ListedRecord(Record):
    agent = Text(source="scope.agent.name")
    subject = Text(source="scope.subject.external_id", allow_null=True)
    run = TextOrNull()
    hold = TextOrNull(source="current_hold", help_text="Why it is quarantined.")
    created_at = serializers.DateTimeField(help_text="When it was written.")


@extend_schema_view(post=extend_schema(parameters=[PageQuery]))
@describe_post("List records, the newest first; post the same to `next`", list_of(ListedRecord))
class ListView(QueryView):
    body = RecordFilters

    def answer(self, body: dict[str, Any]) -> object:
        query = PageQuery(data=self.request.query_params)
        query.is_valid(raise_exception=True)
        given = without_nulls(body)
        found = _within_reach(self.actor, given.pop("agent", None), given.pop("subject", None))
        if cursor := query.validated_data.get("cursor"):
            found = found.filter(id__lt=cursor)
        if "trust" in given:
            given["trust"] = Trust[given["trust"].upper()]
        limit = query.validated_data["limit"]
        rows = matching(found, Filters(metadata=given.pop("filter", {}), **given), most=limit + 1)
        page, address = rows[:limit], self.request.build_absolute_uri()
        note_viewing(self.actor, (each.scope.subject_id for each in page))
        following = replace_query_param(address, "cursor", page[-1].id) if rows[limit:] else None
        return whole_list(ListedRecord, page) | {"next": following}


def _within_reach(actor: Actor, agent: str | None, subject: str | None) -> QuerySet[models.Record]:
    found = selectors.records(actor)
    if actor.agent:
        own = selectors.agent_meant(actor, agent)
        return found.filter(scope__in=selectors.scopes_seen(actor, own, subject))
    if not actor.sees_everything:
        raise Forbidden("You review certain documents only, and may not read agents' records.")
    if agent:
        found = found.filter(scope__agent=people.agent(actor, agent))
    if subject:
        found = found.filter(scope__subject__in=people.subjects(actor).filter(external_id=subject))
    return found
