"""What mem0's get_all, search and command line give, and OpenMemory's backup."""

from contextlib import suppress
from typing import Any

from governance.importers.readers import json_values, lifespans, owners
from governance.importers.readers import rows as named_rows
from governance.importers.readers.dates import Dates
from governance.importers.readers.named_fields import fields_of
from governance.importers.readers.result import Haul, LeftOut, Row, check_rows
from memory.errors import Invalid

#: What get_all returns unless it is asked for more.
DEFAULT_PAGE = 20
_WRAPPERS = ("results", "data", "memories")


def is_memory(value: Any) -> bool:
    return isinstance(value, dict) and "memory" in value and "id" in value


def is_reply(value: Any) -> bool:
    rows = _rows_in(value)
    return any(map(is_memory, rows)) if rows else rows == [] and "results" in value


def is_openmemory(value: Any) -> bool:
    return isinstance(value, dict) and "memories" in value and "export_meta" in value


def is_openmemory_row(value: Any) -> bool:
    return isinstance(value, dict) and {"content", "state", "app"} <= value.keys()


def read_replies(haul: Haul, where: str, replies: list[Any]) -> None:
    """One reply, or the pages of one, each on its own line."""
    items: list[named_rows.Placed] = []
    relations: list[tuple[str, Any, str]] = []
    for number, reply in enumerate(replies, 1):
        page = f"page {number}, " if len(replies) > 1 else ""
        with haul.trying(f"{where}, page {number}"):
            rows = _rows_in(json_values.fields(reply)) or []
            check_rows(len(items) + len(rows))
            rows = owners.handed_down(reply, rows)
            items += ((f"{page}row {at}", row) for at, row in enumerate(rows, 1))
            related = owners.handed_down(reply, json_values.listed(reply, "relations"))
            people = {_subject(row) for row in rows}
            owner = people.pop() if len(people) == 1 else ""
            relations += ((f"{page}relation {at}", e, owner) for at, e in enumerate(related, 1))
    last = replies[-1] if isinstance(replies[-1], dict) else {}
    if last.get("next") or (isinstance(last.get("count"), int) and last["count"] > len(items)):
        haul.warnings.append(f"{where} is one page of a longer list. Import the other pages too.")
    agents = read(haul, where, items, is_counted="count" in last)
    for place, relation, owner in relations:
        with haul.trying(f"{where}, {place}"):
            _relation(haul, f"{where}, {place}", json_values.fields(relation), owner, agents)


def read(
    haul: Haul, where: str, items: list[named_rows.Placed], is_counted: bool = False
) -> owners.Agents:
    if len(items) == DEFAULT_PAGE and not is_counted:
        haul.warnings.append(
            f"{where} has exactly {DEFAULT_PAGE} memories, which is where mem0's get_all stops by "
            "default. If there are more, export again with a larger top_k."
        )
    return named_rows.read(haul, where, items, source="agent")


def read_openmemory(haul: Haul, where: str, backup: dict[str, Any]) -> None:
    # A memory's own user_id is a key of OpenMemory's database. The caller's id is on the user.
    user = json_values.text(json_values.fields(backup.get("user") or {}), "user_id")
    categories = {
        json_values.text(each, "id"): json_values.text(each, "name")
        for each in map(json_values.fields, json_values.listed(backup, "categories"))
    }
    items = []
    for number, row in enumerate(json_values.listed(backup, "memories"), 1):
        with haul.trying(f"{where}, row {number}"):
            ids = json_values.listed(json_values.fields(row), "category_ids")
            named = [categories[each] for each in map(str, ids) if each in categories]
            ours = {"user_id": user or row.get("user_id"), "categories": named}
            if row.get("state") == "active":  # again, for the date of its deletion stays
                ours["deleted_at"] = None
            items.append((f"row {number}", row | ours | {"category_ids": None, "app_id": None}))
    named_rows.read(haul, where, items, source="agent")


def _rows_in(value: Any) -> list[Any] | None:
    lists = (value.get(name) for name in _WRAPPERS) if isinstance(value, dict) else ()
    return next((each for each in lists if isinstance(each, list)), None)


def _subject(row: Any) -> str:
    with suppress(Invalid):
        return owners.subject(fields_of(json_values.fields(row)))
    return ""


def _relation(
    haul: Haul, where: str, item: dict[str, Any], owner: str, agents: owners.Agents
) -> None:
    fields, dates = fields_of(item), Dates(haul.choices)
    if not agents.check(fields) and agents.has_others:
        raise LeftOut("It names no agent, and may have been drawn from another agent's memories.")
    expires_at = lifespans.end(fields, dates)
    end = "target" if "target" in item else "destination"
    parts = (json_values.required(item, name) for name in ("source", "relationship", end))
    subject, made = owners.subject(fields) or owner, lifespans.start(fields, dates)
    haul.rows.append(
        Row.relating(where, *parts, subject=subject, occurred_at=made, expires_at=expires_at)
    )
