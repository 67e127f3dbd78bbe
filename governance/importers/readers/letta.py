"""Letta's agent files, current and legacy.

Only blocks, skills and what was said are read. Tools, their variables and the agent's secrets are
never copied out of the parsed file.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from governance.importers.readers import json_values, lifespans
from governance.importers.readers.dates import Dates
from governance.importers.readers.named_fields import fields_of
from governance.importers.readers.result import Block, Haul, Row
from memory.errors import Invalid
from memory.formats.document_names import slug
from memory.formats.entries import Kind
from memory.formats.import_files import Found
from memory.formats.paths import check_apart, check_path
from memory.formats.skills import File, check_skill_size, is_main_file

_SOURCES = {"user": "user", "assistant": "agent"}
_NOT_MEMORY = {
    "tools": "Tools are code, not memory. Their variables and secrets are never read.",
    "mcp_servers": "Servers are settings, not memory. Their tokens are never read.",
    "files": "Attached files are not imported.",
}


def is_agent_file(value: Any) -> bool:
    return isinstance(value, dict) and (
        {"agents", "blocks"} <= value.keys() or {"core_memory", "messages"} <= value.keys()
    )


def read(haul: Haul, where: str, file: dict[str, Any]) -> None:
    agent = _chosen(haul, where, file)
    own = json_values.listed(agent, "block_ids")
    blocks = [
        *json_values.listed(agent, "core_memory"),
        *json_values.listed(agent, "memory_blocks"),
    ]
    for number, block in enumerate([*json_values.listed(file, "blocks"), *blocks], 1):
        with haul.trying(f"{where}, block {number}"):
            label = json_values.required(json_values.fields(block), "label")
            place = f"{where}, block {json_values.quoted(label)}"
            if number <= len(json_values.listed(file, "blocks")) and block.get("id") not in own:
                haul.leave_out(place, "It is not attached to this agent.")
            else:
                _block(haul, place, label, block)
    for number, skill in enumerate(json_values.listed(file, "skills"), 1):
        with haul.trying(f"{where}, skill {number}"):
            _skill(haul, where, json_values.fields(skill))
    thread, dates = f"letta-{slug(json_values.text(agent, 'name'), 'agent')}", Dates(haul.choices)
    for number, message in enumerate(json_values.listed(agent, "messages"), 1):
        place = f"{where}, message {number}"
        with haul.trying(place):
            _message(haul, place, json_values.fields(message), thread, dates)
    if agent.get("system"):
        why = "It is written for Letta's own tools. To keep it, import it as a file of its own."
        haul.leave_out(f"{where}, system prompt", why)
    for name, why in _NOT_MEMORY.items():
        if file.get(name):
            haul.leave_out(f"{where}, {name}", why)


def _chosen(haul: Haul, where: str, file: dict[str, Any]) -> dict[str, Any]:
    """One agent's memory is not another's, so an import takes one: the first, unless told."""
    agents = (
        [*map(json_values.fields, json_values.listed(file, "agents"))]
        if "agents" in file
        else [file]
    )
    names = [json_values.text(agent, "name") for agent in agents]
    ids = [json_values.text(agent, "id") for agent in agents]
    wanted, hint = haul.choices.from_agent, haul.choices.hints.from_agent
    matches = [at for at in range(len(agents)) if wanted in ("", names[at], ids[at])]
    if not matches:
        have = ", ".join(map(json_values.quoted, names[:20])) or "none"
        raise Invalid(f"It has no such agent. Its agents are: {have}.")
    for at, name in enumerate(names):
        if at != matches[0]:
            why = f"One agent is imported at a time. Name this one to import it ({hint})."
            haul.leave_out(f"{where}, agent {json_values.quoted(name)}", why)
    return agents[matches[0]]


def _block(haul: Haul, where: str, label: str, block: dict[str, Any]) -> None:
    if not (text := json_values.text(block, "value")).strip():
        haul.leave_out(where, "It is empty.")
        return
    name = slug(label, "block")
    note = f"Imported from Letta's block {json_values.quoted(label)}."
    if block.get("read_only"):
        locking = "was read-only in Letta. Once it is approved, an admin can lock its entries."
        note += f" It {locking}"
        haul.warnings.append(f"{where} {locking}")
    if description := json_values.text(block, "description").strip():
        note += f"\n\nIts description there: {description[:2000]}"
    is_personal = "human" in re.split(r"[\W_]+", label.lower())
    haul.blocks.append(Block(Found(Kind.CORE, name, where, f"{name}.md", text), note, is_personal))


def _skill(haul: Haul, where: str, skill: dict[str, Any]) -> None:
    title = json_values.required(skill, "name")
    place, name = f"{where}, skill {json_values.quoted(title)}", slug(title, "skill")
    texts = json_values.fields(skill.get("files") or {})
    if not any(map(is_main_file, texts)):
        haul.leave_out(place, "The file holds no SKILL.md for it. Import the skill's folder.")
        return
    files = {check_path(path): File(json_values.text(texts, path)) for path in texts}
    check_skill_size([len(file.text) for file in files.values()])
    check_apart(list(files))
    found = Found(Kind.SKILL, name, place, name, files=files)
    haul.blocks.append(Block(found, "Imported from a Letta agent file."))


def _message(haul: Haul, where: str, message: dict[str, Any], thread: str, dates: Dates) -> None:
    role = json_values.keyword(message, "role")
    said = {"user": _by_user, "assistant": _by_agent}.get(role)
    text = "\n\n".join(filter(str.strip, said(message))) if said else ""
    if not text:
        why = "It is a system message, an event, or a tool's call or result, which nobody said."
        haul.leave_out(where, why)
        return
    lifespans.end(fields_of(message), dates)
    made = dates.read(message.get("created_at"))
    source = _SOURCES[role]
    haul.rows.append(
        Row(where=where, text=text, kind="episode", thread=thread, source=source, occurred_at=made)
    )


def _by_user(message: dict[str, Any]) -> Iterator[str]:
    """Letta wraps a user's words in JSON, and sends logins and heartbeats in the same role."""
    for part in _parts(message):
        wrapped = _object_in(part)
        if not {"type", "time"} <= wrapped.keys():
            yield part
        elif wrapped["type"] == "user_message":
            yield json_values.text(wrapped, "message")


def _by_agent(message: dict[str, Any]) -> Iterator[str]:
    """Beside a tool call the content is the agent's thoughts, and it speaks by send_message."""
    calls = json_values.listed(message, "tool_calls")
    if not calls:
        yield from _parts(message)
    for call in calls:
        function = json_values.fields(json_values.fields(call).get("function") or {})
        if function.get("name") == "send_message":
            yield json_values.text(_object_in(function.get("arguments")), "message")


def _parts(message: dict[str, Any]) -> list[str]:
    if not isinstance(message.get("content"), list):
        return [json_values.text(message, "content") or json_values.text(message, "text")]
    parts = map(json_values.fields, message["content"])
    return [json_values.text(part, "text") for part in parts if part.get("type", "text") == "text"]


def _object_in(value: Any) -> dict[str, Any]:
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value, strict=False, **json_values.FINITE)
    return value if isinstance(value, dict) else {}
