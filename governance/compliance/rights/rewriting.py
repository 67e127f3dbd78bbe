"""Changing stored words in place, and all that must follow. Only erasure and its kin do this.

Callers hold the workspace's lock.
"""

from contextlib import suppress
from typing import Any

from django.db.models import Model

from audit.registry import DECLARATIONS, Holds
from governance.compliance.rights import scanning
from governance.compliance.rights.cutting import MARK, Cutter
from governance.proposals.actions.aftermath import ask_for_second_look, reseal
from governance.proposals.models import Revision, StoredChange
from memory.documents import erasing, experiments
from memory.documents.models import Document, EntryContent, EntryRevision, new_stamp
from memory.errors import Conflict, Invalid
from memory.records import scopes
from memory.records.drafts import derive_from_text
from memory.records.models import Record
from memory.workspaces.actors import Actor
from memory.workspaces.models import PolicyVersion, Workspace
from memory.workspaces.policy import Policy


class Rewriter:
    """Use it in a ``with`` block: work that many rows share is done once, at the end."""

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self._revisions: set[str] = set()

    def __enter__(self) -> "Rewriter":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error is None:
            for revision_id in sorted(self._revisions):
                reseal(self.actor, revision_id)

    def cut(self, row: Model, cutter: Cutter) -> bool:
        """Cut each field that can hold personal data, and say whether any changed."""
        values = {}
        for name in scanning.searched_fields(DECLARATIONS[type(row)]):
            if (new := _cut_field(row, name, cutter)) != getattr(row, name):
                values[name] = new
        if values:
            self.set(row, **values)
        return bool(values)

    def set(self, row: Model, **values: Any) -> None:
        if "blob" in values:
            values["body"] = MARK
        for name, value in values.items():
            most = getattr(row._meta.get_field(name), "max_length", None)
            # A mark can be longer than what it replaces. A name's end is what keeps it unique.
            setattr(row, name, value[-most:] if most and isinstance(value, str) else value)
        match row:
            case Record():
                self._save_record(row, list(values))
            case EntryRevision():
                if erasing.save_redacted(self.actor, row):
                    ask_for_second_look(self.actor, row.entry, "redacted")
            case Document():
                experiments.save_changed(self.actor, row, *values)
            case _:
                row.save(update_fields=list(values))
        if isinstance(row, StoredChange):
            self._revisions.add(row.revision_id)
        elif isinstance(row, Revision) and "path" in values:
            self._revisions.add(row.id)

    def _save_record(self, record: Record, fields: list[str]) -> None:
        with scopes.changing([record.scope_id]) as locked:
            record.workspace = self.actor.workspace
            derive_from_text(record)
            record.save(update_fields=[*fields, "terms", "vector", "embedder", "fingerprint"])
            locked[record.scope_id].stamp = new_stamp()


def subject_of(row: Model) -> str | None:
    stored = type(row)._default_manager.filter(pk=row.pk)
    return stored.values_list(DECLARATIONS[type(row)].subject, flat=True).first()


def refuse_if_held(actor: Actor, row: Model) -> None:
    if actor.workspace.subjects.filter(id=subject_of(row)).exclude(held_at=None).exists():
        raise Conflict("Its subject is under a legal hold, so it cannot be altered.", code="held")


def _cut_field(row: Model, name: str, cutter: Cutter) -> Any:
    value, holds = getattr(row, name), DECLARATIONS[type(row)].fields[name]
    if not value:
        return value
    if isinstance(row, EntryContent) and name == "body":
        return cutter.entry(value, row.path)
    if isinstance(row, Workspace | PolicyVersion):
        return _cut_policy(value, cutter)
    if holds is Holds.BYTES:
        return None if any(map(cutter.find, scanning.texts_in(value, with_keys=False))) else value
    if holds is Holds.NAME:
        return cutter.name(value)
    return cutter.value(value, with_keys=holds is Holds.JSON)


def _cut_policy(rules: dict[str, Any], cutter: Cutter) -> dict[str, Any]:
    """A broken policy shuts the gate, so a rule that a mark would break, such as a date, stays."""

    def cut(value: Any) -> Any:
        if isinstance(value, list):
            return [*map(cut, value)]
        if isinstance(value, dict):
            return {key: cut(each) for key, each in value.items()}
        return cutter.name(value) if isinstance(value, str) else value

    for name, value in rules.items():
        with suppress(Invalid):
            Policy.parse(changed := rules | {name: cut(value)})
            rules = changed
    return rules
