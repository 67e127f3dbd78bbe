"""Whose a row is: which person's, and which agent's."""

from collections.abc import Sequence
from typing import Any

from governance.importers.readers import json_values
from governance.importers.readers.named_fields import Field, fields_of, named
from governance.importers.readers.result import Haul, LeftOut

SUBJECT = (
    *("subject", "subjectid", "userid", "user", "customerid", "customer", "useruuid"),
    *("enduserid", "enduser", "username"),
)
_AGENT = (
    *("agentid", "agent", "agentname", "agentuuid", "agentids", "agents", "agentkey", "agentslug"),
    *("assistantid", "assistantname", "botid", "botname"),
)
_MOST_NAMED = 20


def subject(fields: Sequence[Field]) -> str:
    return next((_names(field, "subject")[0] for field in _subjects(fields)), "")


def handed_down(wrapper: dict[str, Any], rows: list[Any]) -> list[Any]:
    """A list's rows are of the user and agent that are named around it, if they name none."""
    outer = fields_of(wrapper)
    person, agents = subject(outer), _agents(outer)

    def owned(row: dict[str, Any]) -> dict[str, Any]:
        own, more = fields_of(row), dict[str, Any]()
        if person and not _subjects(own):
            more["user_id"] = person
        if agents and not named(own, _AGENT):
            more["agent_id"] = agents[0] if len(agents) == 1 else agents
        return row | more

    return [owned(e) if isinstance(e, dict) else e for e in rows] if person or agents else rows


class Agents:
    """Picks one file's rows of the agent that the person asked for, and those of no agent."""

    def __init__(self, haul: Haul, where: str) -> None:
        self._haul, self._where = haul, where
        self._seen: set[str] = set()
        self._is_found = self.has_others = False

    def check(self, fields: Sequence[Field]) -> bool:
        """Whether it names an agent. Raises ``LeftOut`` if that is another."""
        if not (names := _agents(fields)):
            return False
        self._seen.add(names[0])
        if self._haul.choices.from_agent not in ("", *names):
            self.has_others = True
            raise LeftOut("It is another agent's.")
        self._is_found = True
        return True

    def warn(self) -> None:
        wanted, hint = self._haul.choices.from_agent, self._haul.choices.hints.from_agent
        if wanted and not self._is_found:
            have = ", ".join(map(json_values.quoted, sorted(self._seen)[:_MOST_NAMED])) or "none"
            self._haul.warnings.append(
                f"{self._where} has no rows of the agent {json_values.quoted(wanted)}. "
                f"The agents that it names are: {have}."
            )
        elif not wanted and len(self._seen) > 1:
            self._haul.warnings.append(
                f"{self._where} holds the memories of several agents, and this one gets them all. "
                f"To take one's only, name its agent_id ({hint})."
            )


def _subjects(fields: Sequence[Field]) -> list[Field]:
    # In metadata a subject is a topic or a mail's, and a user may be what the user said.
    return [e for e in named(fields, SUBJECT) if not e.is_nested or e.word.endswith("id")]


def _agents(fields: Sequence[Field]) -> list[str]:
    """Its id and its name. Metadata counts only if the row itself names none."""
    found = named(fields, _AGENT)
    return [
        name
        for field in found
        if field.is_nested == found[0].is_nested
        for name in _names(field, "agent", several=True)
    ]


def _names(field: Field, what: str, *, several: bool = False) -> list[str]:
    values = field.value if several and isinstance(field.value, list) else [field.value]
    if isinstance(field.value, dict):
        inside = named(fields_of(field.value), (f"{field.word}id", "id", "uuid", "name"))
        values = [each.value for each in inside] or values
    return [json_values.text({what: value}, what).strip() for value in values]
