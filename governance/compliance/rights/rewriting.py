"""Changing stored words in place, and all that must follow. Only erasure and its kin do this.

Callers hold the workspace's lock.
"""

from collections.abc import Callable
from typing import Any

from django.db.models import Model

from audit.registry import DECLARATIONS, Holds
from governance.compliance.rights import scanning
from governance.proposals.actions.aftermath import ask_for_second_look, reseal
from governance.proposals.models import Revision, StoredChange
from memory.documents import erasing
from memory.documents.models import Document, EntryRevision, new_stamp
from memory.records import scopes
from memory.records.drafts import derive_from_text
from memory.records.models import Record
from memory.workspaces.actors import Actor

MARK = "[redacted]"

#: Takes a text and whether it is a name, which must stay valid and unique. Gives the new text.
Rewrite = Callable[[str, bool], str]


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

    def everywhere_in(self, row: Model, rewrite: Rewrite) -> bool:
        """Rewrite each field that can hold personal data, and say whether any changed."""
        declaration = DECLARATIONS[type(row)]
        values = {}
        for name in scanning.searched_fields(declaration):
            old = getattr(row, name)
            if (new := _rewritten(old, rewrite, declaration.fields[name])) != old:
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
                row.save_changed(*values)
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


def _rewritten(value: Any, rewrite: Rewrite, holds: Holds) -> Any:
    is_users = holds is Holds.JSON
    match value:
        case str():
            return rewrite(value, holds is Holds.NAME)
        case bytes() | memoryview():
            (text,) = scanning.texts_in(value, with_keys=False)
            return value if rewrite(text, False) == text else None
        case dict():
            return {
                rewrite(key, True) if is_users else key: _rewritten(item, rewrite, holds)
                for key, item in value.items()
            }
        case list():
            return [_rewritten(item, rewrite, holds) for item in value]
        case int() if is_users and not isinstance(value, bool):
            return value if rewrite(str(value), False) == str(value) else MARK
    return value
