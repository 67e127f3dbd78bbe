"""Hermes's MEMORY.md and USER.md, and the writes that wait in its ``pending`` folder."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from governance.importers.readers import json_values
from governance.importers.readers.result import Block, Edit, Haul
from memory.errors import Invalid
from memory.formats.document_names import slug
from memory.formats.entries import EntryData, Kind
from memory.formats.import_files import Found
from memory.formats.skills import File, is_main_file
from memory.formats.storable import check_length

_SEPARATOR = re.compile(r"(?m)^[ \t\xa0]*§[ \t\xa0]*$")
_NAMES = ("MEMORY.md", "USER.md")
_ACTIONS = {
    "memory": ("add", "replace", "remove"),
    "skills": ("create", "edit", "patch", "write_file", "remove_file", "delete"),
}


def is_memory_file(where: str, text: str) -> bool:
    """A file of one entry has no separator, and is known by its place alone."""
    path = PurePosixPath(where.replace("\\", "/"))
    return bool(_SEPARATOR.search(text)) or (path.name in _NAMES and path.parent.name == "memories")


def is_pending(value: Any) -> bool:
    return isinstance(value, dict) and {"subsystem", "payload"} <= value.keys()


def read_memory(haul: Haul, where: str, text: str) -> None:
    entries = [entry for entry in _SEPARATOR.split(text) if entry.strip()]
    if not entries:
        haul.leave_out(where, "It is empty.")
        return
    stem = slug(PurePosixPath(where.replace("\\", "/")).stem, "memory")
    name = "user" if "user" in stem.split("-") else "memory"
    found = Found(
        Kind.CORE, name, where, f"{name}.md", "".join(map(json_values.list_item, entries))
    )
    haul.blocks.append(Block(found, "Imported from Hermes.", is_personal=name == "user"))


def read_pending(haul: Haul, where: str, item: dict[str, Any]) -> None:
    subsystem, payload = (
        json_values.keyword(item, "subsystem"),
        json_values.fields(item.get("payload")),
    )
    json_values.check_depth(payload)
    if subsystem not in _ACTIONS:
        raise Invalid(f"Its subsystem is {json_values.quoted(subsystem)}, not memory or skills.")
    is_skill = subsystem == "skills"
    batch = [] if is_skill else json_values.listed(payload, "operations")
    steps = [*map(json_values.fields, batch)] or [{"action": item.get("action")} | payload]
    for step in steps:
        if (action := json_values.text(step, "action")) not in _ACTIONS[subsystem]:
            known = ", ".join(_ACTIONS[subsystem])
            raise Invalid(f"Its action is {json_values.quoted(action)}, not one of {known}.")
    name = (
        json_values.required(payload, "name") if is_skill else json_values.text(payload, "target")
    )
    note = f"It waited for approval in Hermes. {json_values.text(item, 'summary')[:2000]}".strip()
    if origin := json_values.text(item, "origin"):
        note += f"\n\nOrigin: {origin[:100]}"
    haul.edits.append(
        Edit(where, json_values.text(item, "id"), slug(name, "memory"), is_skill, note, steps)
    )


def operations(edit: Edit, entries: Sequence[EntryData]) -> list[dict[str, Any]]:
    """A memory write as changes to entries. Hermes finds an entry by a part of its text."""
    changes = []
    for step in edit.steps:
        change = {"op": step["action"]}
        if step["action"] != "remove":
            change["text"] = json_values.list_item(json_values.required(step, "content"))
        is_add = step["action"] == "add"
        wanted = _spaced(change["text"] if is_add else json_values.required(step, "old_text"))
        if not is_add:
            matches = [entry.id for entry in entries if wanted in _spaced(entry.body)]
            _require_one(len(matches), "live entries")
            change["entry"] = matches[0]
        if not is_add or all(wanted != _spaced(entry.body) for entry in entries):
            changes.append(change)
    return changes


def files(edit: Edit, live: Mapping[str, str]) -> dict[str, File | None]:
    """A skill write as changed files."""
    step = edit.steps[0]
    main = next(filter(is_main_file, live), "SKILL.md")
    match step["action"]:
        case "create" | "edit":
            return {main: File(json_values.required(step, "content"))}
        case "write_file":
            return {
                json_values.required(step, "file_path"): File(
                    json_values.text(step, "file_content")
                )
            }
        case "remove_file":
            return {json_values.required(step, "file_path"): None}
    path, old = json_values.text(step, "file_path") or main, json_values.text(step, "old_string")
    new, text = json_values.text(step, "new_string"), live.get(path, "")
    count = text.count(old) if old else 0
    _require_one(min(count, 1) if step.get("replace_all") else count, "places in the live file")
    check_length(len(text) + count * (len(new) - len(old)), "The patched file")
    return {path: File(text.replace(old, new))}


def _require_one(count: int, what: str) -> None:
    if count == 0:
        raise Invalid(
            "The text that it changes is not live. If a proposal adds that text, approve it and "
            "import this again."
        )
    if count > 1:
        raise Invalid(f"The text that it changes is in {count} {what}, so it is ambiguous.")


def _spaced(text: str) -> str:
    return " ".join(text.split())
