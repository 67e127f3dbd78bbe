from typing import Any

from rest_framework import serializers

from memory import limits
from memory.records import selectors
from memory.records.drafts import RecordDraft, Triple
from memory.records.models import RecordKind, Source, Trust
from memory.records_api.read import Relation, Written
from memory.runs.actions.remember import remember
from memory.web.pagination import list_of, whole_list
from memory.web.serializers import Body, Fraction, InnerList, Moment, Text, without_nulls
from memory.workspaces.api.base import ActionView, describe_post
from memory.workspaces.api.idempotency import Outcome

_OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


class BatchedRecord(Body):
    kind = serializers.ChoiceField(RecordKind.values)
    text = Text()
    key = Text(**_OPTIONAL, help_text="A fact's key. The value that was true last is current.")
    relation = Relation(required=False, allow_null=True)
    subject = Text(**_OPTIONAL, help_text="Your own id for the person that it is about.")
    run = Text(**_OPTIONAL)
    thread = Text(**_OPTIONAL, help_text="Records of one thread are one conversation, in order.")
    source = serializers.ChoiceField(Source.values, required=False, allow_null=True)
    origin = Text(**_OPTIONAL, help_text="Where it came from: a URL, tool, file or message.")
    max_trust = serializers.ChoiceField(
        Trust.labels, **_OPTIONAL, help_text="Lowers the trust that its source would give it."
    )
    derived_from = InnerList(
        child=Text(), required=False, allow_null=True, max_length=limits.ORIGINS
    )
    importance = Fraction(**_OPTIONAL)
    occurred_at = Moment(**_OPTIONAL, help_text="When it happened or was true. By default, now.")
    expires_at = Moment(**_OPTIONAL)
    metadata = serializers.DictField(required=False, allow_null=True)


class NewRecord(BatchedRecord):
    agent = Text(default="", help_text="For a person: whose record, if there are several agents.")


class NewRecords(Body):
    records = serializers.ListField(child=BatchedRecord(), max_length=limits.BATCH_RECORDS)
    agent = Text(default="")


def _draft(body: dict[str, Any]) -> tuple[RecordDraft, str | None]:
    given = without_nulls(body)
    run = given.pop("run", None)
    if relation := given.get("relation"):
        given["relation"] = Triple(relation["from"], relation["type"], relation["to"])
    if ceiling := given.get("max_trust"):
        given["max_trust"] = Trust[ceiling.upper()]
    return RecordDraft(**given), run


@describe_post("Write a record", {201: Written})
class RecordsView(ActionView):
    body = NewRecord

    def perform(self, body: dict[str, Any]) -> Outcome:
        agent = selectors.agent_meant(self.actor, body.pop("agent"))
        (record,) = remember(self.actor, agent, [_draft(body)])
        return 201, Written.shared().to_representation(record)


@describe_post("Write records, in order: all of them or none", {201: list_of(Written)})
class BatchView(ActionView):
    body = NewRecords

    def perform(self, body: dict[str, Any]) -> Outcome:
        agent = selectors.agent_meant(self.actor, body["agent"])
        records = remember(self.actor, agent, [*map(_draft, body["records"])])
        return 201, whole_list(Written, records)
