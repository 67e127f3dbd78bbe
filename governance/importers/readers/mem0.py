"""What mem0's get_all, search and command line give, and OpenMemory's backup."""

from typing import Any

from governance.importers.readers import json_values
from governance.importers.readers import rows as named_rows
from governance.importers.readers.result import Haul, Row, check_rows

#: What get_all returns unless it is asked for more.
DEFAULT_PAGE = 20
_SCOPE = ("user_id", "agent_id")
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
    for number, reply in enumerate(replies, 1):
        page = f"page {number}, " if len(replies) > 1 else ""
        with haul.trying(f"{where}, page {number}"):
            scope = json_values.fields(reply).get("scope")
            shared = {n: scope[n] for n in _SCOPE if n in scope} if isinstance(scope, dict) else {}
            rows = _rows_in(reply) or []
            check_rows(len(items) + len(rows))
            for at, row in enumerate(rows, 1):
                items.append((f"{page}row {at}", shared | row if isinstance(row, dict) else row))
            relations = json_values.listed(reply, "relations")
            owners = {str(row.get("user_id") or "") for row in rows if isinstance(row, dict)}
            owner = owners.pop() if len(owners) == 1 else ""
            for at, relation in enumerate(relations, 1):
                _relation(haul, f"{where}, {page}relation {at}", relation, owner)
    last = replies[-1] if isinstance(replies[-1], dict) else {}
    if last.get("next") or (isinstance(last.get("count"), int) and last["count"] > len(items)):
        haul.warnings.append(f"{where} is one page of a longer list. Import the other pages too.")
    read(haul, where, items, is_counted="count" in last)


def read(haul: Haul, where: str, items: list[named_rows.Placed], is_counted: bool = False) -> None:
    if len(items) == DEFAULT_PAGE and not is_counted:
        haul.warnings.append(
            f"{where} has exactly {DEFAULT_PAGE} memories, which is where mem0's get_all stops by "
            "default. If there are more, export again with a larger top_k."
        )
    wanted, agents = [], set()
    for place, item in items:
        agent = str(item.get("agent_id") or "") if isinstance(item, dict) else ""
        if agent and haul.choices.from_agent not in ("", agent):
            haul.leave_out(f"{where}, {place}", "It is another agent's.")
        else:
            wanted.append((place, item))
            agents.add(agent)
    if len(agents - {""}) > 1:
        haul.warnings.append(
            f"{where} holds the memories of several agents, and this one gets them all. "
            f"To take one's only, name its agent_id ({haul.choices.hints.from_agent})."
        )
    named_rows.read(haul, where, wanted, source="agent")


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
            items.append((f"row {number}", row | ours | {"category_ids": None, "app_id": None}))
    named_rows.read(haul, where, items, source="agent")


def _rows_in(value: Any) -> list[Any] | None:
    lists = (value.get(name) for name in _WRAPPERS) if isinstance(value, dict) else ()
    return next((each for each in lists if isinstance(each, list)), None)


def _relation(haul: Haul, where: str, item: Any, subject: str) -> None:
    with haul.trying(where):
        end = "target" if "target" in json_values.fields(item) else "destination"
        head, predicate, tail = (
            json_values.required(item, n) for n in ("source", "relationship", end)
        )
        haul.rows.append(Row.relating(where, head, predicate, tail, subject=subject))
