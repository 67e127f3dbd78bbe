"""What the audit log holds in place of a document's text."""

import hashlib
import json
from collections.abc import Iterable

from audit.digests import keyed_digest
from memory.documents.models import Trial
from memory.formats.entries import EntryData


def entry_digest(key: str, entry: EntryData) -> str:
    return keyed_digest(
        key,
        entry.id,
        entry.path,
        entry.body,
        entry.blob or b"",
        f"{entry.encoding} {entry.executable:d}",
    )


def version_digest(slots: Iterable[tuple[str, str, str]]) -> str:
    """One digest for a version's list of (entry digest, spacing before, spacing after)."""
    return hashlib.sha256(json.dumps(list(slots)).encode()).hexdigest()


def scope_digest(kind: str, subject_id: str | None) -> str:
    """What decides how a document is served, and in whose runs. Neither part is personal."""
    return hashlib.sha256(json.dumps([kind, subject_id]).encode()).hexdigest()


def terms_digest(trial: Trial) -> str:
    """What decides who gets a trial's candidate, for how long, and how it is judged."""
    terms, end = json.dumps(trial.terms, sort_keys=True), int(trial.ends_at.timestamp())
    return keyed_digest(trial.key, terms, str(end))
