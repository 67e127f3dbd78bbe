"""Putting and deleting items. They are written as facts, and so screened like any record."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django.utils import timezone

from memory import limits
from memory.clean_input import clean_json, clean_text
from memory.errors import Invalid
from memory.records import item_keys, items, scopes
from memory.records.actions.retract_release import retract
from memory.records.actions.write import write
from memory.records.drafts import RecordDraft
from memory.records.item_keys import Address
from memory.records.models import Record, RecordKind, RecordStatus
from memory.workspaces.actors import Actor
from memory.workspaces.locking import writing

Value = Mapping[str, Any]


def store(
    actor: Actor,
    subject: str | None,
    changes: Sequence[tuple[Address, Value | None]],
    source: str,
    origin: str = "",
) -> list[Record | None]:
    """Make all of the changes or none. A value of None deletes, and is answered with None."""
    agent = items.owner(actor)
    values = {checked_key(address): value for address, value in changes}
    if len(values) != len(changes):
        raise Invalid("One request may change each item only once.")
    with writing(actor.workspace_id):
        scope = scopes.lock_for_subjects(actor, agent, [subject])[subject]
        # A value that is held must go too, or releasing it would bring a deleted item back.
        standing = scope.records.exclude(key="").filter(
            key__in=values, status__in=[RecordStatus.LIVE, RecordStatus.QUARANTINED]
        )
        since = {}
        for record in standing.defer("terms", "vector", "text"):
            if values[record.key] is None:
                retract(actor, record.id, "Deleted from the store.")
            elif record.status == RecordStatus.LIVE:
                since[record.key] = items.created_at(record)
        drafts = {
            key: _draft(key, value, subject, source, origin, since.get(key))
            for key, value in values.items()
            if value is not None
        }
        written = dict(zip(drafts, write(actor, agent, [*drafts.values()]), strict=True))
    return [written.get(key) for key in values]


def masked(value: Value) -> Value:
    cleaned: Value = clean_json(value, "An item's value", limit=limits.RECORD_CHARACTERS)
    return cleaned


def checked_key(address: Address) -> str:
    key, what = address.record_key, "An item's namespace and key"
    # Masking would make two different items one.
    if clean_text(key, f"{what}, joined,", limit=limits.IDENTIFIER_CHARACTERS) != key:
        raise Invalid(f"{what} hold a credential, which is never stored.")
    return key


def _draft(
    key: str, value: Value, subject: str | None, source: str, origin: str, since: datetime | None
) -> RecordDraft:
    return RecordDraft(
        kind=RecordKind.FACT,
        key=key,
        text=item_keys.text_of(masked(value)),
        is_item=True,
        subject=subject,
        source=source,
        origin=origin,
        metadata={"created_at": (since or timezone.now()).isoformat()},
    )
