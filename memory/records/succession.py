"""Which value of a fact follows which. Writes, releases, undos and incidents all go by this.

A fact's values are those of its key. One with no key has only its corrections.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from memory.documents.snapshots import in_batches
from memory.records.models import Derivation, Record, RecordStatus

#: All that this module reads of a record.
FIELDS = (
    *("scope", "key", "fingerprint", "number", "status", "hold", "contained", "is_restored"),
    *("repeats", "created_at", "occurred_at", "expires_at", "live_from", "live_until"),
)


class Matter(NamedTuple):
    """What the values of one fact have in common."""

    scope: str
    key: str
    fingerprint: str

    @classmethod
    def of(cls, record: Record) -> "Matter":
        return cls(record.scope_id, record.key, "" if record.key else record.fingerprint)

    @property
    def values(self) -> Q:
        # Both indexes leave out the blanks, and SQLite uses one only if the query says the same.
        if self.key:
            return ~Q(key="") & Q(scope=self.scope, key=self.key)
        return ~Q(fingerprint="") & Q(scope=self.scope, fingerprint=self.fingerprint)


def true_at(record: Record) -> datetime:
    """A date in the future counts as the time of writing, or it would lock the key until then."""
    last_said_by = timezone.now() if record.repeats else record.created_at
    return record.occurred_at if record.occurred_at <= last_said_by else record.created_at


def rank(record: Record) -> tuple[datetime, int]:
    """The higher is current: the one that was true last, and of equals the one written last."""
    return true_at(record), record.number


def competes(record: Record) -> bool:
    """A key keeps its latest value even when that has expired. A statement just lapses."""
    return bool(record.key) or (bool(record.fingerprint) and not record.has_expired)


class Succession:
    """The values of one fact, without those that were never let out of quarantine."""

    def __init__(self, values: Iterable[Record], originals: dict[str, str]) -> None:
        self.values = sorted(filter(_counts, values), key=rank, reverse=True)
        self._by_id = {each.id: each for each in self.values}
        #: A copy that an undo made stands in the place of its original.
        self._originals = {each: originals[each] for each in self._by_id if each in originals}

    @classmethod
    def of(cls, record: Record) -> "Succession":
        values = list(Record.objects.filter(Matter.of(record).values).only(*FIELDS))
        return cls(values, originals_of(values))

    def before(self, record: Record) -> Record | None:
        """The value to go back to from this one, unless the fact had none then."""
        copied = set(self._originals.values())

        def is_free(value: Record) -> bool:
            is_taken = value.contained or value.id in copied
            return value.status == RecordStatus.SUPERSEDED and not is_taken

        def is_free_or_a_held_copy(value: Record) -> bool:
            return is_free(value) or (value.contained and value.is_restored)

        # There is a later one only if the fact was stored in the order of writing.
        below = rank(self._original(record))
        later = (each for each in _not_given_up(self.values) if rank(each) > below)
        found = next(filter(is_free, later), None)
        while found is None or found.contained:
            # What was undone on the way back to a copy does not stand between it and earlier ones.
            if found:
                below = min(rank(found), rank(self._original(found)))
            earlier = _not_given_up(each for each in self.values if rank(each) < below)
            if not (found := next(filter(is_free_or_a_held_copy, earlier), None)):
                return None
        return found

    def current(self) -> Record | None:
        """The value to serve, now that incidents hold some or have let them go."""
        standing = list(_not_given_up(self.values))
        rivals = [each for each in self.values if each.status == RecordStatus.LIVE]
        rivals += (each for each in standing if each.status == RecordStatus.QUARANTINED)
        rivals = [each for each in rivals if not each.contained]
        taken = (each for each in standing if each.contained and each.live_from)
        held = next((each for each in taken if each.status != RecordStatus.SUPERSEDED), None)
        is_replaced = held and any(rank(each) > rank(held) for each in rivals)
        if held and not is_replaced and (stand_in := self.before(held)):
            rivals.append(stand_in)
        return max(rivals, key=rank, default=None)

    def _original(self, value: Record) -> Record:
        while original := self._by_id.get(self._originals.get(value.id, "")):
            value = original
        return value


def originals_of(values: Iterable[Record]) -> dict[str, str]:
    """For each copy that an undo made, what it is a copy of."""
    originals: dict[str, str] = {}
    for ids in in_batches([each.id for each in values if each.is_restored]):
        originals.update(Derivation.objects.filter(record__in=ids).values_list("record", "origin"))
    return originals


def values_of(matters: Iterable[Matter], found: QuerySet[Record]) -> dict[Matter, list[Record]]:
    values: dict[Matter, list[Record]] = defaultdict(list)
    ordered = sorted(set(matters))
    # Few at a time, as a query tries each of its keys in each of its scopes.
    for at in range(0, len(ordered), 100):
        some = set(ordered[at : at + 100])
        for field in ("key", "fingerprint"):
            named = {getattr(each, field) for each in some} - {""}
            alike = found.exclude(**{field: ""}).filter(**{f"{field}__in": named})
            for each in alike.filter(scope__in={matter.scope for matter in some}):
                if Matter.of(each) in some:
                    values[Matter.of(each)].append(each)
    return values


def _counts(record: Record) -> bool:
    if record.status == RecordStatus.RETRACTED:
        return record.live_from is not None
    return competes(record) and not record.is_held_for_itself


def _not_given_up(latest_first: Iterable[Record]) -> Iterator[Record]:
    """Retracting a value leaves the fact with none: the earlier values known by then go with it."""
    ended: list[tuple[datetime, int]] = []
    for each in latest_first:
        if each.status == RecordStatus.RETRACTED and not each.contained:
            ended = [max([*ended, (each.live_until or each.created_at, each.number)])]
        elif not ended or ended[0] < (each.live_from or each.created_at, each.number):
            yield each
