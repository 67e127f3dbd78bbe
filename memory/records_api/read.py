"""Searching and reading records, and retracting, releasing or undoing one."""

from collections.abc import Callable, Iterable
from datetime import UTC
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory import limits
from memory.records import graph, models, search, selectors
from memory.records.actions.retract_release import release, retract, undo, with_derived
from memory.records.api import Narrowed
from memory.records.models import RecordKind, RecordStatus, Source, Trust
from memory.web.pagination import list_of, whole_list
from memory.web.serializers import (
    Body,
    ChoiceOrNull,
    Extended,
    Flag,
    Moment,
    Number,
    Reply,
    Text,
    TextOrNull,
    without_nulls,
)
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor
from memory.workspaces.api.base import ActionView, ApiView, QueryView, describe_post
from memory.workspaces.api.idempotency import Outcome


class Relation(Body):
    """``from`` is a Python keyword, so the fields cannot be declared as attributes."""

    def get_fields(self) -> dict[str, Any]:
        return {name: Text() for name in ("from", "type", "to")}


class TrustLabel(serializers.ChoiceField):
    def to_representation(self, value: Any) -> str:
        return str(Trust(value).label)


class Written(Reply):
    id = Text()
    status = serializers.ChoiceField(RecordStatus.values)
    hold = TextOrNull(source="current_hold", help_text="Why it is quarantined.")
    repeats = Number(min_value=0, help_text="Above 0, this is the earlier record that it repeats.")


class Record(Reply):
    id = Text()
    kind = serializers.ChoiceField(RecordKind.values)
    status = serializers.ChoiceField(
        [*RecordStatus.values, "restricted", "expired"], source="state"
    )
    text = Text()
    key = TextOrNull()
    relation = Relation(allow_null=True)
    thread = TextOrNull()
    metadata = serializers.DictField()
    source = ChoiceOrNull(Source.values)
    origin = TextOrNull(help_text="Where it came from, as its writer reports.")
    trust = TrustLabel(Trust.labels)
    importance = serializers.FloatField()
    repeats = Number(min_value=0)
    occurred_at = serializers.DateTimeField(default_timezone=UTC)
    expires_at = serializers.DateTimeField(default_timezone=UTC, allow_null=True)


class RecordInFull(Record):
    subject = Text(source="scope.subject.external_id", allow_null=True)
    run = TextOrNull()
    derived_from = serializers.ListField(child=Text())


class Hit(Record):
    score = serializers.FloatField()
    explanation = serializers.DictField(help_text="The parts that add up to the score.")
    relevance = serializers.FloatField(
        allow_null=True, help_text="From 0 to 1. Unlike the score, it can be low for every hit."
    )
    passage = Text(allow_null=True, help_text="Of a long text, the part that matches best.")


class Reached(Record):
    hops = Number()


def _note_shown(actor: Actor, records: Iterable[models.Record]) -> None:
    if actor.member:
        scopes = models.Scope.objects.filter(id__in={record.scope_id for record in records})
        note_viewing(actor, scopes.values_list("subject", flat=True))


def _all_of(actor: Actor, records: QuerySet[models.Record]) -> dict[str, Any]:
    _note_shown(actor, records)
    return whole_list(Record, records)


def _with_scores(hit: search.Hit) -> Extended:
    scores = {"score": hit.score, "explanation": hit.parts, "relevance": hit.relevance}
    return Extended(hit.record, passage=hit.passage, **scores)


class Scoped(Body):
    subject = Text(allow_null=True, default=None, help_text="Your own id for the person.")
    agent = Text(default="", help_text="For a person: whose records, if there are several agents.")


class Search(Scoped, Narrowed):
    query = Text()
    kinds = serializers.ListField(child=serializers.ChoiceField(RecordKind.values), default=list)
    limit = Number(default=10, max_value=limits.SEARCH_HITS)


class FactQuery(Scoped):
    key = Text(required=False)
    as_of = Moment(default=None, help_text="For people: what was live at this moment.")


class RelationQuery(Scoped):
    entity = Text(max_length=limits.IDENTIFIER_CHARACTERS)
    hops = Number(default=1, max_value=2)


class Reason(Body):
    reason = Text(default="", allow_blank=True)


@describe_post("Search by words and meaning", list_of(Hit))
class SearchView(QueryView):
    body = Search

    def answer(self, body: dict[str, Any]) -> object:
        agent = selectors.agent_meant(self.actor, body.pop("agent"))
        hits = search.search(self.actor, agent, **without_nulls(body))
        _note_shown(self.actor, (hit.record for hit in hits))
        return whole_list(Hit, map(_with_scores, hits))


@describe_post("Read keyed facts, now or as of a moment", list_of(Record))
class FactsView(QueryView):
    body = FactQuery

    def answer(self, body: dict[str, Any]) -> object:
        agent = selectors.agent_meant(self.actor, body["agent"])
        found = selectors.facts(self.actor, agent, body["subject"], as_of=body["as_of"])
        found = found.filter(key=body["key"]) if "key" in body else found
        return _all_of(self.actor, found.order_by("key"))


@describe_post("Follow relations from an entity, one or two hops", list_of(Reached))
class RelationsView(QueryView):
    body = RelationQuery

    def answer(self, body: dict[str, Any]) -> object:
        agent = selectors.agent_meant(self.actor, body.pop("agent"))
        reached = graph.related(self.actor, agent, **body)
        _note_shown(self.actor, (each.record for each in reached))
        return whole_list(Reached, (Extended(each.record, hops=each.hops) for each in reached))


class RecordView(ApiView):
    @extend_schema(summary="Read a record; an agent, only a live one", responses=RecordInFull)
    def get(self, request: Request, id: str) -> Response:
        record = selectors.record(self.actor, id)
        note_viewing(self.actor, [record.scope.subject_id])
        origins = record.derivations.values_list("origin", flat=True)
        return Response(RecordInFull(Extended(record, derived_from=origins)).data)


class HistoryView(ApiView):
    @extend_schema(
        summary="Read every value of a fact's key (people only)", responses=list_of(Record)
    )
    def get(self, request: Request, id: str) -> Response:
        values = selectors.history(self.actor, selectors.own_record(self.actor, id))
        return Response(_all_of(self.actor, values))


class Retraction(Reason):
    derived = Flag(default=False, help_text="Also retract what derives from it, at any depth.")


class Retracted(Written):
    retracted = serializers.ListField(child=Text(), help_text="Derived records that went with it.")
    still_derived = serializers.ListField(child=Text(), help_text="Those that did not.")


def _take_back(
    actor: Actor, action: Callable[..., models.Record], id: str, reason: str, derived: bool
) -> object:
    record, gone = (
        with_derived(actor, action, id, reason) if derived else (action(actor, id, reason), [])
    )
    left = [each.id for each in selectors.still_derived(actor, id)]
    return Retracted(Extended(record, retracted=[e.id for e in gone], still_derived=left)).data


@describe_post("Stop serving a record", Retracted)
class RetractView(ActionView):
    body = Retraction

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 200, _take_back(self.actor, retract, id, **body)


@describe_post("Let a quarantined record be served (reviewers only)", Written)
class ReleaseView(ActionView):
    body = Reason

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 200, Written(release(self.actor, id, body["reason"])).data


@describe_post("Retract a fact, and restore its key's earlier value", {201: Retracted})
class UndoView(ActionView):
    body = Retraction

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 201, _take_back(self.actor, undo, id, **body)
