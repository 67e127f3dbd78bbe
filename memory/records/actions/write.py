"""Writing records. Nobody reviews these, so this is where they are kept from other users."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db.models import Q
from django.utils import timezone
from rapidfuzz import fuzz, process

from audit.models import Event
from memory.documents.selectors import setting
from memory.errors import Forbidden, Invalid, Refusal
from memory.formats.settings import GraphSchema
from memory.records import embargoes, events, scopes
from memory.records.drafts import RecordDraft, is_item, screened
from memory.records.models import (
    Containment,
    Derivation,
    Hold,
    Record,
    RecordKind,
    RecordStatus,
    Scope,
)
from memory.records.succession import Matter, competes, rank, true_at
from memory.text.tokens import fold
from memory.workspaces.actors import SYSTEM, Actor
from memory.workspaces.locking import writing
from memory.workspaces.models import Agent
from memory.workspaces.prepared import insert, update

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
        self.live: dict[Matter, list[Record]] = defaultdict(list)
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
        # Under the lock, so that an erasure can tell what has come since it last looked, and so
        # that of two writes with no date the later has the later one.
        now = record.created_at = timezone.now()
        record.occurred_at = draft.occurred_at or now
        alike = self.by_fingerprint.get((record.scope_id, record.fingerprint), [])
        incidents = self.incidents[record.id]
        incidents.update(*(self.incidents[each] for each in draft.derived_from))
        record.contained = bool(incidents)
        if _is_machine(self.actor) and any(each.was_struck_out for each in alike):
            record.hold = record.hold or Hold.RETRACTED
        if _is_machine(self.actor) and not incidents and any(self.incidents[e.id] for e in alike):
            record.hold = record.hold or Hold.CONTAINED
        current = self._current(record)
        # What has no date is true now, even if a clock has been set back.
        is_past = bool(current and draft.occurred_at and true_at(record) < true_at(current))
        for earlier in alike:
            if self._is_repeat(earlier, record, is_past):
                return self._repeat(earlier, record, draft)

        record.number = record.changed = record.scope.tick()
        if record.hold or record.contained:
            record.status = RecordStatus.QUARANTINED
        elif is_past:
            record.status = RecordStatus.SUPERSEDED
        else:
            record.live_from = now
            if current:
                self._supersede(current, record)
        self.new[record.id] = record
        self._remember(record)
        self.derivations += (
            Derivation(record=record, origin_id=each) for each in dict.fromkeys(draft.derived_from)
        )
        self.containments += (Containment(record=record, incident=each) for each in incidents)
        event = events.QUARANTINED if record.current_hold else events.WRITTEN
        self.events.append(event.build(self.actor, record.id, kind=record.kind))
        return record

    def save(self) -> None:
        # The old value of a key must stop being live before the new one is inserted.
        fields = ("status", "live_until", "changed", "repeats")
        update(self.changed.values(), *fields, "occurred_at", "expires_at", "importance")
        insert(self.new.values())
        insert(self.derivations)
        insert(self.containments)
        insert(self.events)

    def _current(self, record: Record) -> Record | None:
        """The value that it would take the place of."""
        live = [e for e in self.live[Matter.of(record)] if e.status == RecordStatus.LIVE]
        self.live[Matter.of(record)] = live
        return max(filter(competes, live), key=rank, default=None)

    def _supersede(self, old: Record, new: Record) -> None:
        if new.is_echo and new.fingerprint == old.fingerprint and not old.has_expired:
            # It corrects what its run was served, which is no sign that this is still true.
            new.occurred_at = min(new.occurred_at, old.occurred_at)
            new.expires_at = min(filter(None, [new.expires_at, old.expires_at]), default=None)
        old.status, old.live_until = RecordStatus.SUPERSEDED, new.live_from
        self._note_change(old, new.scope)

    def _is_repeat(self, earlier: Record, record: Record, is_past: bool) -> bool:
        if _corrects(record, earlier):
            return False
        if earlier.status == RecordStatus.SUPERSEDED:
            is_held = record.hold or record.contained or earlier.contained
            return is_past and earlier.occurred_at == record.occurred_at and not is_held
        if earlier.state != RecordStatus.QUARANTINED:
            is_live = earlier.state == RecordStatus.LIVE
            return is_live and not (is_past and self._has_value_between(record, earlier))
        if earlier.is_held_for_itself or record.hold:
            return earlier.is_held_for_itself and bool(record.hold)
        # Only incidents hold either. Once they are lifted, what was said last must be current.
        others = self.last_by_key.get((record.scope_id, record.key), 0)
        return record.contained and earlier.number >= others

    def _has_value_between(self, older: Record, current: Record) -> bool:
        """Then its key had this value twice, and the history needs both times."""
        if not older.key:
            return False
        matter, times = Matter.of(older), (older.occurred_at, current.occurred_at)
        unsaved = (*self.new.values(), *self.changed.values())
        return (
            any(
                each.status == RecordStatus.SUPERSEDED
                and times[0] <= each.occurred_at <= times[1]
                and each.fingerprint != older.fingerprint
                for each in unsaved
                if Matter.of(each) == matter
            )
            or Record.objects.filter(
                matter.values, status=RecordStatus.SUPERSEDED, occurred_at__range=times
            )
            .exclude(fingerprint=older.fingerprint)
            .exists()
        )

    def _repeat(self, earlier: Record, repeat: Record, draft: RecordDraft) -> Record:
        # Recalling something must not be what keeps it alive, nor may held words prolong it.
        if earlier.expires_at and not (repeat.is_echo or repeat.hold or repeat.contained):
            earlier.expires_at = repeat.expires_at and max(earlier.expires_at, repeat.expires_at)
        renewal = {}
        if self._may_renew(earlier, repeat):
            if true_at(repeat) > earlier.occurred_at:
                renewal["was_dated"] = earlier.occurred_at.isoformat()
                earlier.occurred_at = true_at(repeat)
            if draft.importance is not None:
                earlier.importance = draft.importance
        earlier.repeats += 1
        self._note_change(earlier, repeat.scope)
        self.events.append(events.REPEATED.build(self.actor, earlier.id, **renewal))
        return earlier

    def _may_renew(self, earlier: Record, repeat: Record) -> bool:
        """Only fresh words do, that are no older, no less trusted and no more held."""
        return (
            not repeat.is_echo
            and true_at(repeat) >= true_at(earlier)
            and (repeat.trust >= earlier.trust or is_item(repeat))
            and (not repeat.hold or earlier.is_held_for_itself)
            and self.incidents[repeat.id] <= self.incidents[earlier.id]
        )

    def _note_change(self, record: Record, scope: Scope) -> None:
        record.changed = scope.tick()
        if record.id not in self.new:
            self.changed[record.id] = record

    def _remember(self, record: Record) -> None:
        if record.fingerprint:
            self.by_fingerprint.setdefault((record.scope_id, record.fingerprint), []).append(record)
            if record.status == RecordStatus.LIVE:
                self.live[Matter.of(record)].append(record)
        if record.key and (record.contained or record.status == RecordStatus.LIVE):
            place = record.scope_id, record.key
            self.last_by_key[place] = max(record.number, self.last_by_key.get(place, 0))


def _corrects(record: Record, earlier: Record) -> bool:
    """It says the same with other metadata or in another case, and so is a record of its own."""
    if is_item(record):
        return False
    # Any writer may give a key a new value, but none may displace a statement that is more trusted.
    if not record.key and record.trust < earlier.trust:
        return False
    if record.metadata and _exactly(record.metadata) != _exactly(earlier.metadata):
        return True
    if record.key:
        return _letters(record.text) != _letters(earlier.text)
    # A sentence that also differs in spacing or punctuation was only typed more loosely.
    return record.text != earlier.text and fold(record.text) == fold(earlier.text)


def _exactly(metadata: object) -> str:
    """To Python, true equals 1."""
    return json.dumps(metadata, sort_keys=True)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _is_machine(actor: Actor) -> bool:
    """What Mnemogate draws from an agent's records is held wherever the agent's own would be."""
    return actor.agent is not None or actor.id == SYSTEM


def _related(records: Sequence[Record]) -> list[Record]:
    """Stored records that these may repeat or supersede."""
    facts = [record for record in records if record.fingerprint]
    if not facts:
        return []
    stored = Record.objects.defer("terms", "vector")
    in_scopes = {record.scope_id for record in facts}
    found = stored.exclude(fingerprint="").filter(fingerprint__in={f.fingerprint for f in facts})
    # Of the history, only what has the very same date can be repeated.
    past = Q(status="superseded", contained=False)
    dates = Q(occurred_at__in={record.occurred_at for record in facts})
    found = found.filter(~past | dates, scope__in=in_scopes)
    related = {each.id: each for each in found}
    if keys := {record.key for record in facts if record.key}:
        values = stored.exclude(key="").filter(scope__in=in_scopes, key__in=keys)
        related |= {each.id: each for each in values.filter(status="live")}
        if any(each.contained for each in related.values()):
            related |= {each.id: each for each in values.filter(contained=True)}
    return sorted(related.values(), key=lambda each: each.number)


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
