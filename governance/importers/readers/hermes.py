"""Hermes's MEMORY.md and USER.md, and the writes that wait in its ``pending`` folder."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from governance.importers.readers import json_values
from governance.importers.readers.result import Block, Early, Edit, Haul
from memory.errors import Invalid
from memory.formats.document_names import slug
from memory.formats.entries import EntryData, Kind
from memory.formats.import_files import Found
from memory.formats.skills import File, is_main_file
from memory.formats.storable import check_length

_SEPARATOR = re.compile(r"(?m)^[ \t\xa0]*§[ \t\xa0]*$")
_NAMES = ("MEMORY.md", "USER.md")
_ACTIONS = {
    "memory": ("add", "replace", "patch", "remove"),
    "skills": ("create", "edit", "patch", "write_file", "remove_file", "delete"),
}


def is_memory_file(where: str, text: str) -> bool:
    """A file of one entry has no separator, and is known by its place alone."""
    path = PurePosixPath(where.replace("\\", "/"))
    return bool(_SEPARATOR.search(text)) or (path.name in _NAMES and path.parent.name == "memories")


def is_pending(value: Any) -> bool:
    return isinstance(value, dict) and (
        {"subsystem", "payload"} <= value.keys() or _is_batch(value)
    )


def _is_batch(value: dict[str, Any]) -> bool:
    return value.get("action") == "batch" and isinstance(value.get("operations"), list)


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
    """A batch makes one edit for each skill that it changes."""
    payload = item if _is_batch(item) else json_values.fields(item.get("payload"))
    json_values.check_depth(payload)
    batch = [*map(json_values.fields, json_values.listed(payload, "operations"))]
    subsystem = json_values.keyword(item, "subsystem")
    if not subsystem and payload is item:
        subsystem = "skills" if any("name" in each for each in (item, *batch)) else "memory"
    if subsystem not in _ACTIONS:
        raise Invalid(f"Its subsystem is {json_values.quoted(subsystem)}, not memory or skills.")
    is_skill = subsystem == "skills"
    by_name: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    for step in batch or [{"action": item.get("action")} | payload]:
        if (action := json_values.text(step, "action")) not in _ACTIONS[subsystem]:
            known = ", ".join(_ACTIONS[subsystem])
            raise Invalid(f"Its action is {json_values.quoted(action)}, not one of {known}.")
        if action == "delete" and len(batch) > 1:
            raise Invalid("It deletes a skill among other changes, which Hermes refuses too.")
        if is_skill:
            name = json_values.text(step, "name") or json_values.required(payload, "name")
        else:
            name = json_values.text(payload, "target")
        by_name[slug(name, "memory")].append(step)
    note = f"It waited for approval in Hermes. {json_values.text(item, 'summary')[:2000]}".strip()
    if origin := json_values.text(item, "origin"):
        note += f"\n\nOrigin: {origin[:100]}"
    for name, steps in by_name.items():
        here = f"{where}, skill {name}" if len(by_name) > 1 else where
        haul.edits.append(Edit(here, json_values.text(item, "id"), name, is_skill, note, steps))


def operations(edit: Edit, entries: Sequence[EntryData]) -> list[dict[str, Any]]:
    """A memory write as changes to entries. Each step sees what those before it have left."""
    live = {entry.id: entry.body for entry in entries}
    #: By the entry's id, or for a new one the step's number.
    texts = dict[str | int, str](live.items())
    for number, step in enumerate(edit.steps):
        action = step["action"]
        new = json_values.text(step, "content") or json_values.text(step, "new_text")
        if action != "remove" and not new.strip():
            raise Invalid("It has no content.")
        if action == "add":
            if _spaced(text := json_values.list_item(new)) not in map(_spaced, texts.values()):
                texts[number] = text
            continue
        at = _meant(step, texts)
        if action == "remove":
            del texts[at]
        elif action == "replace":
            texts[at] = json_values.list_item(new)
        else:
            old = json_values.required(step, "old_text").replace("\n", "\n  ")
            _require_one(texts[at].count(old), "places in its entry")
            texts[at] = texts[at].replace(old, new.replace("\n", "\n  "))
    removed = [{"op": "remove", "entry": at} for at in live if at not in texts]
    return removed + [
        {"op": "add", "text": text}
        if isinstance(at, int)
        else {"op": "replace", "entry": at, "text": text}
        for at, text in texts.items()
        if isinstance(at, int) or text != live[at]
    ]


def _meant(step: dict[str, Any], texts: Mapping[str | int, str]) -> str | int:
    """Hermes finds an entry by a part of its text, unless the write is pinned to a whole one."""
    if pinned := json_values.text(step, "matched_entry").strip():
        whole = _spaced(json_values.list_item(pinned))
        matches = [at for at, text in texts.items() if _spaced(text) == whole][:1]
    else:
        part = _spaced(json_values.required(step, "old_text"))
        matches = [at for at, text in texts.items() if part in _spaced(text)]
    _require_one(len(matches), "live entries")
    return matches[0]


def files(edit: Edit, live: Mapping[str, str]) -> dict[str, File | None]:
    """A skill write as changed files. Each step sees what those before it have left."""
    texts, touched = dict(live), {}
    main = next(filter(is_main_file, live), "SKILL.md")
    for step in edit.steps:
        action = step["action"]
        if action == "remove_file":
            texts.pop(path := json_values.required(step, "file_path"), None)
        elif action == "write_file":
            path = json_values.required(step, "file_path")
            texts[path] = json_values.text(step, "file_content")
        elif action == "patch" and (step.get("old_string") or not step.get("content")):
            path = json_values.text(step, "file_path") or main
            texts[path] = _patched(texts.get(path, ""), step)
        else:
            texts[path := main] = json_values.required(step, "content")
        touched[path] = True
    return {path: File(texts[path]) if path in texts else None for path in touched}


def _patched(text: str, step: dict[str, Any]) -> str:
    old, new = json_values.text(step, "old_string"), json_values.text(step, "new_string")
    count = text.count(old) if old else 0
    _require_one(min(count, 1) if step.get("replace_all") else count, "places in the live file")
    check_length(len(text) + count * (len(new) - len(old)), "The patched file")
    return text.replace(old, new)


def _require_one(count: int, what: str) -> None:
    if count == 0:
        raise Early(
            "The text that it changes is not live. If a proposal adds that text, approve it and "
            "import this again."
        )
    if count > 1:
        raise Invalid(f"The text that it changes is in {count} {what}, so it is ambiguous.")


def _spaced(text: str) -> str:
    return " ".join(text.split())
