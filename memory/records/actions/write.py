"""Writing records. Nobody reviews these, so this is where they are kept from other users."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.utils import timezone
from rapidfuzz import fuzz, process

from audit.models import Event
from memory.documents.selectors import setting
from memory.errors import Forbidden, Invalid, Refusal
from memory.formats.settings import GraphSchema
from memory.records import embargoes, events, scopes
from memory.records.drafts import RecordDraft, screened
from memory.records.models import (
    Containment,
    Derivation,
    Hold,
    Record,
    RecordKind,
    RecordStatus,
    Scope,
)
from memory.text.tokens import fold
from memory.workspaces.actors import SYSTEM, Actor
from memory.workspaces.locking import writing
from memory.workspaces.models import Agent
from memory.workspaces.prepared import insert

#: How alike, out of 100, a text must be to what was recalled to count as its echo.
ECHO_SIMILARITY = 90
_ECHO_CHARACTERS = 2_000


def write(actor: Actor, agent: Agent, drafts: Sequence[RecordDraft]) -> list[Record]:
    """Store all of the drafts, in order, or none. A repeat gives the record that it repeats."""
    if agent != actor.agent and actor.id != SYSTEM and not actor.reviews_everything:
        raise Forbidden("Only the agent itself, or a reviewer, may write its records.")
    records = []
    for place, draft in enumerate(drafts):
        with naming_place(place, len(drafts)):
            agent.require_allowed(draft.kind)
            records.append(screened(actor, draft))
    _refuse_unknown_relations(actor, agent, records)

    with writing(actor.workspace_id):
        parents = _parents(agent, drafts)
        subjects = []
        for place, (draft, record) in enumerate(zip(drafts, records, strict=True)):
            with naming_place(place, len(drafts)):
                subjects.append(_inherit(record, draft, parents))
        by_subject = scopes.lock_for_subjects(actor, agent, set(subjects))
        for record, subject in zip(records, subjects, strict=True):
            record.scope = by_subject[subject]
            record.restricted |= bool(record.scope.subject and record.scope.subject.restricted_at)
            if subject is None and _is_machine(actor) and not agent.single_user:
                record.hold = record.hold or Hold.NO_SUBJECT

        batch = _Batch(actor, records, parents)
        stored = [batch.add(record, draft) for record, draft in zip(records, drafts, strict=True)]
        batch.save()
        scopes.save_clocks(by_subject.values())
    return stored


@contextmanager
def naming_place(place: int, count: int) -> Iterator[None]:
    """Say which record of a batch was refused."""
    try:
        yield
    except Refusal as refusal:
        if count > 1:
            refusal.detail = f"records/{place}: {refusal.detail}"
        raise


class _Batch:
    """Facts supersede and repeat each other within a batch as they do between batches."""

    def __init__(self, actor: Actor, records: Sequence[Record], parents: Iterable[str]) -> None:
        self.actor = actor
        self.new: dict[str, Record] = {}
        self.changed: dict[str, Record] = {}
        self.derivations: list[Derivation] = []
        self.events: list[Event] = []
        self.by_fingerprint: dict[tuple[str, str], list[Record]] = {}
        self.by_key: dict[tuple[str, str], Record] = {}
        self.last_by_key: dict[tuple[str, str], int] = {}
        self.containments: list[Containment] = []
        related = _related(records)
        for earlier in related:
            self._remember(earlier)
        #: For each record, old or new, the incidents that hold it.
        self.incidents = embargoes.incidents_holding(
            {*parents, *(each.id for each in related if each.contained)}
        )
        self.incidents |= embargoes.incidents_barring(actor.workspace, records)

    def add(self, record: Record, draft: RecordDraft) -> Record:
        alike = self.by_fingerprint.get((record.scope_id, record.fingerprint), [])
        incidents = self.incidents[record.id]
        incidents.update(*(self.incidents[each] for each in draft.derived_from))
        record.contained = bool(incidents)
        if _is_machine(self.actor) and any(each.was_struck_out for each in alike):
            record.hold = record.hold or Hold.RETRACTED
        if _is_machine(self.actor) and not incidents and any(self.incidents[e.id] for e in alike):
            record.hold = record.hold or Hold.CONTAINED
        for earlier in alike:
            if self._is_repeat(earlier, record):
                return self._repeat(earlier, record)

        # Under the lock, so that an erasure can tell what has come since it last looked.
        now = record.created_at = timezone.now()
        record.number = record.changed = record.scope.tick()
        if record.hold or record.contained:
            record.status = RecordStatus.QUARANTINED
        else:
            record.live_from = now
            if old := self.by_key.get((record.scope_id, record.key)):
                old.status, old.live_until = RecordStatus.SUPERSEDED, now
                self._note_change(old, record.scope)
        self.new[record.id] = record
        self._remember(record)
        self.derivations += (
            Derivation(record=record, origin_id=each) for each in dict.fromkeys(draft.derived_from)
        )
        self.containments += (Containment(record=record, incident=each) for each in incidents)
        event = events.WRITTEN if record.live_from else events.QUARANTINED
        self.events.append(event.build(self.actor, record.id, kind=record.kind))
        return record

    def save(self) -> None:
        # The old value of a key must stop being live before the new one is inserted.
        fields = ["status", "live_until", "changed", "repeats", "expires_at"]
        Record.objects.bulk_update(self.changed.values(), fields, batch_size=100)
        insert(self.new.values())
        insert(self.derivations)
        insert(self.containments)
        insert(self.events)

    def _is_repeat(self, earlier: Record, record: Record) -> bool:
        if earlier.state != RecordStatus.QUARANTINED:
            return earlier.state == RecordStatus.LIVE
        if earlier.is_held_for_itself or record.hold:
            return earlier.is_held_for_itself and bool(record.hold)
        # Only incidents hold either. Once they are lifted, what was said last must be current.
        others = self.last_by_key.get((record.scope_id, record.key), 0)
        return record.contained and earlier.number >= others

    def _repeat(self, earlier: Record, repeat: Record) -> Record:
        earlier.repeats += 1
        # Recalling something must not be what keeps it alive, nor may held words prolong it.
        if earlier.expires_at and not (repeat.is_echo or repeat.hold or repeat.contained):
            earlier.expires_at = repeat.expires_at and max(earlier.expires_at, repeat.expires_at)
        self._note_change(earlier, repeat.scope)
        self.events.append(events.REPEATED.build(self.actor, earlier.id))
        return earlier

    def _note_change(self, record: Record, scope: Scope) -> None:
        record.changed = scope.tick()
        if record.id not in self.new:
            self.changed[record.id] = record

    def _remember(self, record: Record) -> None:
        if record.fingerprint:
            self.by_fingerprint.setdefault((record.scope_id, record.fingerprint), []).append(record)
        if record.key:
            place = record.scope_id, record.key
            self.last_by_key[place] = max(record.number, self.last_by_key.get(place, 0))
            if record.status == RecordStatus.LIVE:
                self.by_key[place] = record


def _is_machine(actor: Actor) -> bool:
    """What Mnemogate draws from an agent's records is held wherever the agent's own would be."""
    return actor.agent is not None or actor.id == SYSTEM


def _related(records: Sequence[Record]) -> list[Record]:
    """Stored records that these may repeat or supersede."""
    facts = [record for record in records if record.fingerprint]
    if not facts:
        return []
    stored = Record.objects.defer("terms", "vector", "metadata", "text")
    in_scopes = {record.scope_id for record in facts}
    found = stored.exclude(fingerprint="").filter(fingerprint__in={f.fingerprint for f in facts})
    found = found.filter(scope__in=in_scopes).exclude(status="superseded", contained=False)
    related = {each.id: each for each in found}
    if keys := {record.key for record in facts if record.key}:
        values = stored.exclude(key="").filter(scope__in=in_scopes, key__in=keys)
        related |= {each.id: each for each in values.filter(status="live")}
        if any(each.contained for each in related.values()):
            related |= {each.id: each for each in values.filter(contained=True)}
    return list(related.values())


def _parents(agent: Agent, drafts: Sequence[RecordDraft]) -> dict[str, Record]:
    ids = {parent for draft in drafts for parent in draft.derived_from}
    if not ids:
        return {}
    own = Record.objects.filter(scope__agent=agent).select_related("scope__subject")
    return own.defer("terms", "vector", "metadata").in_bulk(ids)


def _inherit(record: Record, draft: RecordDraft, known: dict[str, Record]) -> str | None:
    """Give it the lowest trust of what it comes from, and answer with their one subject."""
    if missing := [parent for parent in draft.derived_from if parent not in known]:
        raise Invalid(f"derived_from names {missing[0][:40]!r}, which is no record of this agent.")
    parents = [known[parent] for parent in draft.derived_from]
    subjects = {draft.subject, draft.run.subject if draft.run else None}
    subjects |= {each.scope.subject.external_id for each in parents if each.scope.subject}
    subjects.discard(None)
    if len(subjects) > 1:
        raise Invalid(
            "A record, its run and what it derives from must all be about the same subject.",
            code="mixed-subjects",
        )
    record.restricted = any(parent.restricted for parent in parents)
    record.trust = min([record.trust, *(parent.trust for parent in parents)])
    if any(parent.taints for parent in parents):
        record.hold = record.hold or Hold.DERIVED
    served = draft.run.served if draft.run else ()
    record.is_echo = _says_again(record.text, served) or (
        bool(parents) and all(parent.is_echo for parent in parents)
    )
    return next(iter(subjects), None)


def _says_again(text: str, recalled: Sequence[str]) -> bool:
    def gist(whole: str) -> str:
        return fold(whole[:_ECHO_CHARACTERS])

    return bool(recalled) and bool(
        process.extractOne(
            text, recalled, scorer=fuzz.ratio, processor=gist, score_cutoff=ECHO_SIMILARITY
        )
    )


def _refuse_unknown_relations(actor: Actor, agent: Agent, records: Sequence[Record]) -> None:
    if not any(record.kind == RecordKind.RELATION for record in records):
        return
    schema = setting(actor, agent, GraphSchema)
    for place, record in enumerate(records):
        if (
            schema
            and record.kind == RecordKind.RELATION
            and record.predicate not in schema.relations
        ):
            with naming_place(place, len(records)):
                raise Invalid(
                    f"The graph schema has no relation type {record.predicate!r}. Its types are: "
                    f"{', '.join(schema.relations) or 'none'}. Propose a change to graph-schema.",
                    code="unknown-relation",
                )
