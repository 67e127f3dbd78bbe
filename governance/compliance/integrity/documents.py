"""One document against its events: replaying them must give what the database holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.db.models import Q

from governance.compliance.integrity.histories import Step
from memory.documents import events
from memory.documents.digests import entry_digest, scope_digest, terms_digest, version_digest
from memory.documents.models import Document, EntryRevision
from memory.formats.entries import EntryData

#: The events that ``faults`` needs.
REPLAYED = frozenset(
    each.name
    for each in (
        events.VERSION_PUBLISHED,
        events.BASELINE_SET,
        events.ATTACHED,
        events.DETACHED,
        events.RETIRED,
        events.ERASED,
        events.ENTRY_LOCKED,
        events.ENTRY_UNLOCKED,
        events.ENTRY_REVOKED,
        events.ENTRY_REDACTED,
        events.ENTRY_RESTRICTED,
        events.ENTRY_UNRESTRICTED,
        events.TRIAL_STARTED,
        events.TRIAL_UPDATED,
        events.TRIAL_ENDED,
    )
)
#: A skill's files can be large.
_REVISIONS_AT_ONCE = 50


@dataclass
class _Expected:
    version: int = 0
    baseline: int = 1
    scope: str = ""
    owner: str | None = None
    is_retired: bool = False
    is_erased: bool = False
    agents: set[str] = field(default_factory=set)
    locked: set[str] = field(default_factory=set)
    revoked: set[str] = field(default_factory=set)
    restricted: set[str] = field(default_factory=set)
    trial: str = ""
    #: For each trial, the digest of its terms and why it ended.
    trials: dict[str, tuple[str, str]] = field(default_factory=dict)
    #: Each later candidate's id, after that of its trial.
    updates: list[tuple[str, str]] = field(default_factory=list)

    def apply(self, step: Step) -> None:
        data = step.data
        match step.name:
            case events.VERSION_PUBLISHED.name:
                self.version, self.scope = data["version"], data.get("scope", "")
            case events.BASELINE_SET.name:
                self.baseline = data["version"]
            case events.ATTACHED.name:
                # Only an owner is attached before the first version; anyone later makes it shared.
                self.owner = None if self.version else data["agent"]
                self.agents.add(data["agent"])
            case events.DETACHED.name:
                self.agents.discard(data["agent"])
            case events.RETIRED.name:
                self.is_retired = True
            case events.ERASED.name:
                self.is_erased = True
            case events.ENTRY_LOCKED.name:
                self.locked.add(data["entry"])
            case events.ENTRY_UNLOCKED.name:
                self.locked.discard(data["entry"])
            case events.ENTRY_REVOKED.name:
                self.revoked.add(data["entry"])
            case events.ENTRY_RESTRICTED.name:
                self.restricted.add(data["entry"])
            case events.ENTRY_UNRESTRICTED.name:
                self.restricted.discard(data["entry"])
            case events.TRIAL_STARTED.name:
                self.trial = data["experiment"]
                self.trials[self.trial] = data["terms"], ""
            case events.TRIAL_UPDATED.name:
                self.updates.append((data["experiment"], data["candidate"]))
            case events.TRIAL_ENDED.name:
                terms, _ = self.trials.get(data["experiment"], ("", ""))
                self.trial, self.trials[data["experiment"]] = "", (terms, data["why"])


def faults(document: Document | None, steps: Sequence[Step]) -> Iterator[str]:
    """What is wrong, in ids and numbers. Both arguments must come from one snapshot."""
    expected = _Expected()
    for step in steps:
        expected.apply(step)
    if document is None:
        if steps and not expected.is_erased:
            yield "It has been deleted, but no event says so."
    elif expected.is_erased:
        yield "It was erased, but is in the database."
    elif not expected.version:
        yield "It is in the database, but was never published."
    else:
        yield from _state_faults(document, expected)
        yield from _text_faults(document, steps)


def _state_faults(document: Document, expected: _Expected) -> Iterator[str]:
    if document.version != expected.version:
        yield f"Version {document.version} is live, but {expected.version} was published last."
    if document.versions.count() > expected.version + len(expected.trials) + len(expected.updates):
        yield "It has a version that was never published."
    entries = document.entries.values_list("id", flat=True)
    updated = document.trials.exclude(updated_candidate="").values_list("id", "updated_candidate")
    scope = scope_digest(document.kind, document.subject_id)
    agrees = {
        "kind or person": expected.scope in ("", scope),
        "baseline": document.baseline == expected.baseline,
        "owner": document.owner_id == expected.owner,
        "list of agents": set(document.agents.values_list("id", flat=True)) == expected.agents,
        "retirement": (document.retired_at is not None) == expected.is_retired,
        "list of locked entries": set(entries.filter(locked=True)) == expected.locked,
        "list of revoked entries": set(entries.exclude(revoked_at=None)) == expected.revoked,
        "list of restricted entries": set(entries.filter(restricted=True)) == expected.restricted,
        "running trial": document.trial == expected.trial,
        "list of trials": _trials_of(document) == expected.trials,
        "list of candidates": dict(updated) == dict(expected.updates),
    }
    yield from (f"Its {what} differs from the log." for what, same in agrees.items() if not same)


def _trials_of(document: Document) -> dict[str, tuple[str, str]] | None:
    try:
        return {
            each.id: (terms_digest(each), each.ending if each.ended_at else "")
            for each in document.trials.all()
        }
    except ValueError:
        return None


def _text_faults(document: Document, steps: Sequence[Step]) -> Iterator[str]:
    digests = {}
    revisions = EntryRevision.objects.filter(entry__document=document)
    for revision in revisions.iterator(_REVISIONS_AT_ONCE):
        digests[revision.id] = revision.digest
        if _digest_of(revision) != revision.digest:
            yield f"The text of entry {revision.entry_id} is not what was approved."

    # Backwards, undoing each redaction, so that a version meets the digests that it was made of.
    # Old versions count too: a rollback starts from them, and they betray an edit built upon.
    for name, data in reversed(steps):
        if name == events.ENTRY_REDACTED.name:
            if digests.get(data["revision"]) != data["after"]:
                yield f"Revision {data['revision']} is not as its redaction left it."
            digests[data["revision"]] = data["before"]
        elif name == events.VERSION_PUBLISHED.name:
            number = data["version"]
            if _digest_of_version(document, Q(number=number), digests) != data["digest"]:
                yield f"Version {number} is not what was approved."
        elif name in (events.TRIAL_STARTED.name, events.TRIAL_UPDATED.name):
            which = Q(id=data["candidate"]) if "candidate" in data else Q(trial=data["experiment"])
            candidate = which & Q(number=None)
            if _digest_of_version(document, candidate, digests) != data["digest"]:
                yield f"The candidate of trial {data['experiment']} is not what was approved."


def _digest_of(row: EntryRevision) -> str | None:
    try:
        blob = None if row.blob is None else bytes(row.blob)
        entry = EntryData(
            row.entry_id, row.id, row.body, "", "", row.path, blob, row.encoding, row.executable
        )
        return entry_digest(row.digest_key, entry)
    except (ValueError, TypeError):
        return None


def _digest_of_version(document: Document, which: Q, digests: dict[str, str]) -> str | None:
    try:
        layout = document.versions.filter(which).values_list("layout", flat=True)[0]
        return version_digest((digests[each], before, after) for each, before, after in layout)
    except (LookupError, ValueError, TypeError):
        return None
