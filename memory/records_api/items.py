"""A key-value store over facts, for frameworks that expect one."""

from typing import Any

from rest_framework import serializers

from memory import limits
from memory.records import item_keys, items
from memory.records.actions.store_items import Value, store
from memory.records.item_keys import Address
from memory.records.models import Record, Source
from memory.web.pagination import list_of, whole_list
from memory.web.serializers import Body, Extended, InnerList, Number, Reply, Text, TextOrNull
from memory.workspaces.api.base import ActionView, QueryView, describe_post
from memory.workspaces.api.idempotency import Outcome
from memory.workspaces.api.subjects import OfSubject


def _labels(**options: Any) -> serializers.ListField:
    return InnerList(child=Text(), **options)


class ItemChange(Body):
    namespace = _labels(allow_empty=False)
    key = Text(allow_blank=True)
    value = serializers.DictField(allow_null=True, help_text="Null deletes the item.")


class ItemChanges(OfSubject):
    items = serializers.ListField(child=ItemChange(), max_length=limits.BATCH_RECORDS)
    source = serializers.ChoiceField(Source.values, allow_null=True, default=None)
    origin = Text(allow_null=True, default=None, help_text="Where the values came from.")


class ItemQuery(OfSubject):
    namespace = _labels(default=list, help_text="A prefix, unless `key` is given.")
    key = Text(allow_blank=True, default=None)
    without = serializers.ListField(
        child=_labels(), default=list, max_length=100, help_text="Prefixes to leave out."
    )
    filter = serializers.DictField(default=dict, help_text="Fields that the value must match.")
    query = Text(allow_blank=True, default="", help_text="Puts the best matches first.")
    offset = Number(min_value=0, default=0)
    limit = Number(min_value=0, default=None, help_text="By default, all of them.")


class ItemWritten(Reply):
    id = Text(allow_null=True, help_text="Of its record.")
    status = Text(source="state", help_text="`live`, `quarantined`, `restricted` or `deleted`.")
    hold = TextOrNull(source="current_hold", help_text="Why it is quarantined.")
    masked = serializers.BooleanField(help_text="A credential was taken out of the value.")


class Item(Reply):
    id = Text(source="record.id", help_text="Of its record.")
    namespace = _labels(source="address.namespace")
    key = Text(source="address.key")
    value = serializers.DictField()
    origin = TextOrNull(source="record.origin")
    shared = serializers.BooleanField(help_text="It has no subject.")
    score = serializers.FloatField(allow_null=True)
    created_at = serializers.DateTimeField()
    updated_at = serializers.DateTimeField(source="record.created_at")

    def to_representation(self, instance: items.Item) -> dict[str, Any]:
        shared, created_at = not instance.record.scope.subject_id, items.created_at(instance.record)
        return super().to_representation(Extended(instance, shared=shared, created_at=created_at))


class Namespace(Reply):
    namespace = _labels()


def _written(record: Record | None, sent: Value | None) -> object:
    if record is None or sent is None:
        return {"state": "deleted", "masked": False}
    return Extended(record, masked=record.text != item_keys.text_of(sent))


@describe_post("Put and delete items: all of them or none", list_of(ItemWritten))
class ItemsView(ActionView):
    body = ItemChanges

    def perform(self, body: dict[str, Any]) -> Outcome:
        changes = [(Address(tuple(e["namespace"]), e["key"]), e["value"]) for e in body["items"]]
        records = store(
            self.actor, body["subject"], changes, body["source"] or "", body["origin"] or ""
        )
        return 200, whole_list(ItemWritten, map(_written, records, (value for _, value in changes)))


@describe_post("Read, filter or search live items", list_of(Item))
class ItemSearchView(QueryView):
    body = ItemQuery

    def answer(self, body: dict[str, Any]) -> object:
        where = body.pop("filter")
        return whole_list(Item, items.find(self.actor, where=where, **body))


@describe_post("List the namespaces that hold a live item", list_of(Namespace))
class NamespacesView(QueryView):
    body = OfSubject

    def answer(self, body: dict[str, Any]) -> object:
        found = items.namespaces(self.actor, body["subject"])
        return whole_list(Namespace, ({"namespace": each} for each in found))
