"""The knowledge graph of the MCP memory server, and of forks that leave out ``type``."""

from collections.abc import Callable, Sequence
from typing import Any

from governance.importers.readers import json_values, lifespans, owners
from governance.importers.readers.dates import Dates
from governance.importers.readers.named_fields import fields_of
from governance.importers.readers.result import Haul, Row
from governance.importers.readers.rows import Placed
from memory.errors import TooLarge

#: Each of an entity's facts repeats it.
_LONGEST_TITLE = 1_000


def is_item(value: Any) -> bool:
    return isinstance(value, dict) and bool(value.keys() & {"entityType", "relationType"})


def is_graph(value: Any) -> bool:
    """What the server's read_graph tool answers. A graph schema has the same two keys."""
    lists = [value.get("entities"), value.get("relations")] if isinstance(value, dict) else []
    return any(isinstance(each, list) and any(map(is_item, each)) for each in lists)


def items_in(graph: dict[str, Any]) -> list[Placed]:
    return [
        (f"{noun} {number}", item)
        for noun, name in (("entity", "entities"), ("relation", "relations"))
        for number, item in enumerate(json_values.listed(graph, name), 1)
    ]


def read(haul: Haul, where: str, items: Sequence[Placed]) -> None:
    dates, agents = Dates(haul.choices), owners.Agents(haul, where)

    def standing(item: dict[str, Any]) -> dict[str, Any]:
        """Forks of the server add owners, dates and ways to delete."""
        agents.check(fields := fields_of(item))
        found = {
            "expires_at": lifespans.end(fields, dates),
            "occurred_at": lifespans.start(fields, dates),
            "subject": owners.subject(fields),
        }
        return {name: value for name, value in found.items() if value}

    for place, item in items:
        here = f"{where}, {place}"
        with haul.trying(here):
            if "relationType" not in json_values.fields(item):
                _entity(haul, here, item, standing)
                continue
            parts = (json_values.required(item, name) for name in ("from", "relationType", "to"))
            haul.rows.append(Row.relating(here, *parts, **standing(item)))
    agents.warn()


def _entity(
    haul: Haul,
    where: str,
    entity: dict[str, Any],
    standing: Callable[[dict[str, Any]], dict[str, Any]],
) -> None:
    """An observation seldom names its entity, so each fact's text begins with that."""
    name, kind = json_values.required(entity, "name"), json_values.text(entity, "entityType")
    title = f"{name} ({kind})" if kind else name
    if len(title) > _LONGEST_TITLE:
        raise TooLarge(f"Its name and type are over {_LONGEST_TITLE:,} characters.")

    shared: dict[str, Any] = {"source": "agent", "metadata": {"entity": name, "entity_type": kind}}
    shared |= standing(entity)
    observations = json_values.listed(entity, "observations")
    if not observations:
        haul.rows.append(Row(where=where, text=title, **shared))
    for number, observation in enumerate(observations, 1):
        place = f"{where}, observation {number}"
        with haul.trying(place):
            said = observation if isinstance(observation, dict) else {"text": observation}
            words = json_values.required(said, "content" if "content" in said else "text")
            haul.rows.append(Row(where=place, text=f"{title}: {words}", **shared | standing(said)))
