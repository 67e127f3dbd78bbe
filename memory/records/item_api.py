"""A key-value store over facts, for frameworks that expect one."""

from typing import Any

from rest_framework import serializers

from memory import limits
from memory.records import addresses, items
from memory.records.actions import storing
from memory.records.addresses import Address
from memory.records.models import Record, RecordStatus, Source
from memory.web.pagination import list_of, whole_list
from memory.web.serializers import Body, InnerList, Number, Reply, Text
from memory.workspaces.api.base import ActionView, QueryView, describe_post
from memory.workspaces.api.idempotency import Outcome


def _labels(**options: Any) -> serializers.ListField:
    return InnerList(child=Text(), **options)


class OfSubject(Body):
    subject = Text(allow_null=True, default=None, help_text="Your own id for the person.")


class ItemChange(Body):
    namespace = _labels(allow_empty=False)
    key = Text(allow_blank=True)
    value = serializers.DictField(allow_null=True, help_text="Null deletes the item.")


class ItemChanges(OfSubject):
    items = serializers.ListField(child=ItemChange(), max_length=limits.BATCH_RECORDS)
    source = serializers.ChoiceField(Source.values, allow_null=True, default=None)  # type: ignore[assignment]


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
    status = Text(help_text="`live`, `quarantined`, `restricted` or `deleted`.")
    hold = Text(allow_null=True, help_text="Why it is quarantined.")
    masked = serializers.BooleanField(help_text="A credential was taken out of the value.")


class Item(Reply):
    id = Text(help_text="Of its record.")
    namespace = _labels()
    key = Text()
    value = serializers.DictField()
    shared = serializers.BooleanField(help_text="It has no subject.")
    score = serializers.FloatField(allow_null=True)
    created_at = serializers.DateTimeField()
    updated_at = serializers.DateTimeField()


class Namespace(Reply):
    namespace = _labels()


def _written(record: Record | None, sent: storing.Value | None) -> dict[str, Any]:
    if record is None or sent is None:
        return {"id": None, "status": "deleted", "hold": None, "masked": False}
    return {
        "id": record.id,
        "status": record.state,
        "hold": record.hold if record.status == RecordStatus.QUARANTINED else None,
        "masked": record.text != addresses.text_of(sent),
    }


def _item(item: items.Item) -> dict[str, Any]:
    return {
        "id": item.record.id,
        "namespace": item.address.namespace,
        "key": item.address.key,
        "value": item.value,
        "shared": item.record.scope.subject_id is None,
        "score": item.score,
        "created_at": items.created_at(item.record),
        "updated_at": item.record.created_at,
    }


@describe_post("Put and delete items: all of them or none", list_of(ItemWritten))
class ItemsView(ActionView):
    body = ItemChanges

    def perform(self, body: dict[str, Any]) -> Outcome:
        changes = [(Address(tuple(e["namespace"]), e["key"]), e["value"]) for e in body["items"]]
        records = storing.store(self.actor, body["subject"], changes, body["source"] or "")
        return 200, whole_list(map(_written, records, (value for _, value in changes)))


@describe_post("Read, filter or search live items", list_of(Item))
class ItemSearchView(QueryView):
    body = ItemQuery

    def answer(self, body: dict[str, Any]) -> object:
        offset, limit, where = body.pop("offset"), body.pop("limit"), body.pop("filter")
        found = items.find(self.actor, where=where, **body)[offset:][:limit]
        return whole_list(map(_item, found))


@describe_post("List the namespaces that hold a live item", list_of(Namespace))
class NamespacesView(QueryView):
    body = OfSubject

    def answer(self, body: dict[str, Any]) -> object:
        found = items.namespaces(self.actor, body["subject"])
        return whole_list({"namespace": each} for each in found)
