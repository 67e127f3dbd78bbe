"""A record as it is sent, and the screening that every one goes through."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import unquote

from django.utils import timezone

from audit.digests import keyed_digest
from memory import limits
from memory.clean_input import clean_json, clean_text, strings_in
from memory.errors import Invalid
from memory.records import item_keys, url_secrets
from memory.records.models import USUAL_IMPORTANCE, Hold, Record, RecordKind, Trust
from memory.records.wording import terms_for
from memory.text.detectors import credentials, hidden_characters, overrides, pasted
from memory.text.tokens import normalise_prose
from memory.workspaces.actors import Actor


class Triple(NamedTuple):
    head: str
    predicate: str
    tail: str


class RunContext(NamedTuple):
    """What a record takes from the run that it is written in."""

    id: str
    subject: str | None
    trust: Trust
    served: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class RecordDraft:
    kind: RecordKind
    text: str
    key: str = ""
    subject: str | None = None
    run: RunContext | None = None
    thread: str = ""
    source: str = ""
    origin: str = ""
    max_trust: Trust = Trust.TRUSTED
    derived_from: Sequence[str] = ()
    importance: float | None = None
    occurred_at: datetime | None = None
    expires_at: datetime | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    relation: Triple | None = None
    #: Its key is an address, and its text a JSON object whose strings have been masked.
    is_item: bool = False

    @property
    def own_trust(self) -> Trust:
        return min(Trust.of(self.source), self.max_trust)


def screened(actor: Actor, draft: RecordDraft) -> Record:
    """An unsaved record with its credentials masked, and a hold if its words call for one."""
    if not draft.text.strip():
        raise Invalid("A record's text cannot be blank.")
    if draft.key and draft.kind != RecordKind.FACT:
        raise Invalid("Only a fact has a key.")
    if draft.relation and draft.kind != RecordKind.RELATION:
        raise Invalid("Only a record of the kind relation has a relation.")
    head, predicate, tail = (
        _label(part, "A relation's part") for part in draft.relation or ("",) * 3
    )
    record = Record(
        workspace=actor.workspace,
        kind=draft.kind,
        text=clean_text(draft.text, "A record's text", limit=limits.RECORD_CHARACTERS),
        key=_label(draft.key, "A key"),
        thread=_label(draft.thread, "A thread"),
        metadata=clean_json(
            draft.metadata, "A record's metadata", limit=limits.METADATA_CHARACTERS
        ),
        head=head,
        predicate=predicate,
        tail=tail,
        author=actor.id,
        run=draft.run.id if draft.run else "",
        source=draft.source,
        origin=draft.origin and clean_origin(draft.origin),
        trust=min(draft.own_trust, draft.run.trust if draft.run else Trust.TRUSTED),
        importance=USUAL_IMPORTANCE if draft.importance is None else draft.importance,
        occurred_at=draft.occurred_at or timezone.now(),
        expires_at=draft.expires_at,
    )
    if is_item(record) and not draft.is_item:
        raise Invalid(f"Keys that start with {item_keys.PREFIX!r} are written through /items.")
    # A byte order mark is harmless at the start of a string, where joining would not leave it.
    strings = (each.removeprefix("\ufeff") for each in _served_strings(record))
    record.hold = _hold_for("\n".join(strings)) or _hold_for_origin(record.origin)
    derive_from_text(record)
    return record


def derive_from_text(record: Record) -> None:
    """Set the fields that are computed from a record's words. Its vector is left to a job."""
    record.terms = terms_for(record)
    record.vector, record.embedder = None, ""
    if record.kind in (RecordKind.FACT, RecordKind.RELATION):
        parts = (record.head, record.predicate, record.tail) if record.head else (record.text,)
        # A store gives back exactly what it was given, so an item repeats only to the letter.
        said = parts if is_item(record) else map(normalise_prose, parts)
        record.fingerprint = keyed_digest(
            record.workspace.digest_key, record.kind, record.key, *said
        )


def clean_origin(origin: str) -> str:
    """A mask can be longer than the credential, and it is by its start that an origin is found."""
    most = limits.ORIGIN_CHARACTERS
    line = re.sub(r"[\t\r\n]+", " ", clean_text(origin.strip(), "An origin", limit=most))
    return url_secrets.mask(line)[:most]


def _label(text: str, what: str) -> str:
    if text.isspace():
        raise Invalid(f"{what} cannot be blank.")
    masked = clean_text(text, what, limit=limits.IDENTIFIER_CHARACTERS) if text else ""
    return masked[: limits.IDENTIFIER_CHARACTERS].strip()


def _served_strings(record: Record) -> Iterator[str]:
    yield from (record.text, record.key, record.thread, record.head, record.predicate, record.tail)
    yield from strings_in(record.metadata)
    if is_item(record):
        # As the store will serve them, without JSON's escapes.
        yield from strings_in([item_keys.Address.of(record.key), item_keys.value_in(record.text)])


def is_item(record: Record) -> bool:
    return record.key.startswith(item_keys.PREFIX)


def _hold_for_origin(origin: str) -> str:
    """A model reads through %20. An escaped invisible character, though, is plain to see."""
    if "%" in origin and overrides.find(unquote(origin)):
        return Hold.OVERRIDE
    return _hold_for(origin) if origin else ""


def _hold_for(text: str) -> str:
    plain = pasted.without_decoration(text)
    if overrides.find(plain) or (plain != text and overrides.find(text)):
        return Hold.OVERRIDE
    # A credential that a colour splits has not been masked.
    splits_a_credential = plain != text and credentials.find(plain)
    return Hold.HIDDEN if splits_a_credential or hidden_characters.find(plain) else ""
