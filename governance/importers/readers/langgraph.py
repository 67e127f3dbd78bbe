"""A dump of a LangGraph store: ``Item.dict()``, the server's reply, or rows of its table."""

from collections.abc import Sequence
from typing import Any

from governance.importers.readers import json_values, lifespans, owners
from governance.importers.readers.dates import Dates
from governance.importers.readers.named_fields import fields_of, parsed
from governance.importers.readers.result import Haul, LeftOut, Row
from governance.importers.readers.rows import Placed
from memory.errors import Invalid
from memory.records.item_keys import Address, text_of


def is_item(value: Any) -> bool:
    if not (isinstance(value, dict) and {"key", "value"} <= value.keys()):
        return False
    if isinstance(value.get("namespace"), list) or isinstance(value["value"], dict):
        return bool(value.keys() & {"namespace", "prefix"})
    return "prefix" in value and isinstance(parsed(value["value"]), dict)


def read(haul: Haul, where: str, items: Sequence[Placed]) -> None:
    dates, agents = Dates(haul.choices), owners.Agents(haul, where)
    unowned = set()
    for place, item in items:
        with haul.trying(here := f"{where}, {place}"):
            row = _row(haul, here, json_values.fields(item), dates, agents)
            haul.rows.append(row)
            if not row.subject:
                unowned.add(Address.of(row.key).namespace)
    agents.warn()
    if len(unowned) > 1:
        haul.warnings.append(
            f"{where} has items in {len(unowned):,} namespaces that are not told apart by subject. "
            f"If one of their labels is a person's id, say which ({haul.choices.hints.subject_at})."
        )


def _row(haul: Haul, where: str, item: dict[str, Any], dates: Dates, agents: owners.Agents) -> Row:
    if item.get("value") is None:
        raise LeftOut("The file marks it as deleted.")
    if not isinstance(value := parsed(item["value"]), dict):
        raise Invalid("Its value must be an object with named fields.")
    json_values.check_depth(value)
    namespace, at = _namespace(item), haul.choices.subject_at
    # A value may say whose it is. Whether it is live is for the store alone to say.
    fields, with_value = fields_of(item), fields_of(item | {"payload": value})
    agents.check(with_value)
    expires_at = lifespans.end(fields, dates)
    created_at = lifespans.start(fields, dates)
    return Row(
        where=where,
        key=Address(namespace, json_values.text(item, "key")).record_key,
        text=text_of(value),
        is_item=True,
        subject="".join(namespace[at - 1 : at]) if at else owners.subject(with_value),
        source="agent",
        occurred_at=lifespans.start(fields, dates, lifespans.CHANGED) or created_at,
        expires_at=expires_at,
        metadata={"created_at": created_at.isoformat()} if created_at else {},
    )


def _namespace(item: dict[str, Any]) -> tuple[str, ...]:
    labels = item.get("namespace") or item.get("prefix")
    labels = labels.split(".") if isinstance(labels, str) else labels
    if not (labels and isinstance(labels, list) and all(isinstance(e, str) and e for e in labels)):
        raise Invalid("Its namespace must be a list of labels, none of them empty.")
    return tuple(labels)
