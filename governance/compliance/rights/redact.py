"""Putting a mark in the place of stored words, and all that must follow from that."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from django.db.models import Model
from django.utils.text import slugify

from audit.digests import keyed_digest, new_key
from audit.registry import DECLARATIONS, Holds
from governance.compliance.rights import scan
from governance.proposals.gate.after_redaction import digest_again
from governance.proposals.models import Revision, StoredChange
from governance.proposals.oversight.rereads import ask_to_reread
from memory.documents import erase_versions, trials
from memory.documents.models import Document, EntryContent, EntryRevision, new_stamp
from memory.errors import Conflict, Invalid
from memory.formats.skills import front_matter, is_main_file
from memory.records import scopes
from memory.records.drafts import derive_from_text
from memory.records.models import Record
from memory.text.spans import Span, without_overlaps
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock, stop_writers
from memory.workspaces.models import PolicyVersion, Workspace
from memory.workspaces.policy import Policy

MARK = "[redacted]"

_JSON_SCALAR = re.compile(r'"(?P<string>(?:[^"\\]|\\.)*+)"(?P<is_key>(?=\s*:))?|[^\s,:\[\]{}"]+')
_JSON_CHARACTER = re.compile(r"\\u.{4}|\\.|.")


@dataclass(frozen=True)
class Cutter:
    #: Gives the spans to take out of a text.
    find: Callable[[str], list[Span]]
    mark: str = MARK
    #: Under one salt, the same name always gets the same tag.
    salt: str = field(default_factory=new_key)

    def text(self, text: str) -> str:
        return _replaced(text, self.find(text), lambda _: self.mark)

    def name(self, name: str) -> str:
        """A name must stay valid, and apart from other names."""
        return _replaced(name, self.find(name), lambda span: self._tag(name[span.start : span.end]))

    def entry(self, body: str, path: str) -> str:
        """A setting stays JSON, and a skill's front matter stays YAML, which has no bare ``[``."""
        spans = self.find(body)
        if spans and path and _is_json(body):
            return self._json_source(body, spans)
        yaml_ends = front_matter(body).end if spans and is_main_file(path) else 0
        plain = slugify(self.mark)
        return _replaced(body, spans, lambda span: plain if span.start < yaml_ends else self.mark)

    def value(self, value: Any, *, with_keys: bool) -> Any:
        """A JSON value. Without ``with_keys``, its keys and numbers are ours, and are left."""
        match value:
            case str():
                return self.text(value)
            case dict():
                return {
                    self.name(key) if with_keys else key: self.value(each, with_keys=with_keys)
                    for key, each in value.items()
                }
            case list():
                return [self.value(each, with_keys=with_keys) for each in value]
            case int() if with_keys and not isinstance(value, bool) and self.find(str(value)):
                return self.mark
        return value

    def _tag(self, words: str) -> str:
        return f"{slugify(self.mark)}-{keyed_digest(self.salt, words)[:6]}"

    def _json_source(self, source: str, spans: list[Span]) -> str:
        """Only what strings and numbers say is cut. Brackets and quotes stay."""
        chosen = bytearray(len(source))
        for start, end, _ in spans:
            chosen[start:end] = b"\1" * (end - start)

        def is_chosen(match: re.Match[str]) -> bool:
            return chosen.find(1, *match.span()) >= 0

        def cut(scalar: re.Match[str]) -> str:
            if not is_chosen(scalar):
                return scalar[0]
            if scalar["string"] is None:
                return json.dumps(self.mark)
            mark = self.mark if scalar["is_key"] is None else self._tag(scalar["string"])
            stretches = groupby(_JSON_CHARACTER.finditer(source, *scalar.span("string")), is_chosen)
            kept = (mark if goes else "".join(c[0] for c in run) for goes, run in stretches)
            return f'"{"".join(kept)}"'

        return _JSON_SCALAR.sub(cut, source)


def _replaced(text: str, spans: Iterable[Span], mark: Callable[[Span], str]) -> str:
    pieces: list[str] = []
    position = 0
    for span in without_overlaps(spans):
        pieces += text[position : span.start], mark(span)
        position = span.end
    return "".join(pieces) + text[position:]


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


class Rewriter:
    """Use it in a ``with`` block: work that many rows share is done once, at the end."""

    @needs_lock
    def __init__(self, actor: Actor) -> None:
        stop_writers(actor.workspace_id)
        self.actor = actor
        self._revisions: set[str] = set()

    def __enter__(self) -> "Rewriter":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error is None:
            for revision_id in sorted(self._revisions):
                digest_again(self.actor, revision_id)

    def cut(self, row: Model, cutter: Cutter) -> bool:
        """Cut each field that can hold personal data, and say whether any changed."""
        values = {}
        for name in scan.searched_fields(DECLARATIONS[type(row)]):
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
            if most and isinstance(value, str):
                # A mark can be longer than what it replaces. A name's end keeps it unique.
                is_name = DECLARATIONS[type(row)].fields[name] is Holds.NAME
                value = value[-most:] if is_name else value[:most]
            setattr(row, name, value)
        match row:
            case Record():
                self._save_record(row, list(values))
            case EntryRevision():
                if erase_versions.save_redacted(self.actor, row):
                    ask_to_reread(self.actor, row.entry, "redacted")
            case Document():
                trials.save_changed(self.actor, row, *values)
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


def is_left_in(row: Model, cutter: Cutter) -> bool:
    """Whether words that were to go are still there, as in a policy that a mark would break."""
    declaration = DECLARATIONS[type(row)]
    texts = (
        text
        for name in scan.searched_fields(declaration)
        for text in scan.texts_in(
            getattr(row, name), with_keys=declaration.fields[name] is Holds.JSON
        )
    )
    return any(cutter.find(text.replace(MARK, "\0")) for text in texts)


def subject_of(row: Model) -> str | None:
    stored = type(row)._default_manager.filter(pk=row.pk)
    return stored.values_list(DECLARATIONS[type(row)].subject, flat=True).first()


def refuse_if_held(actor: Actor, row: Model) -> None:
    if actor.workspace.subjects.filter(id=subject_of(row)).exclude(held_at=None).exists():
        raise Conflict(
            "It belongs to someone under a legal hold, so it cannot be altered.", code="held"
        )


def _cut_field(row: Model, name: str, cutter: Cutter) -> Any:
    value, holds = getattr(row, name), DECLARATIONS[type(row)].fields[name]
    if not value:
        return value
    if isinstance(row, EntryContent) and name == "body":
        return cutter.entry(value, row.path)
    if isinstance(row, Workspace | PolicyVersion):
        return _cut_policy(value, cutter)
    if holds is Holds.BYTES:
        return None if any(map(cutter.find, scan.texts_in(value, with_keys=False))) else value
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
