"""Following ``derived_from`` forward."""

from collections.abc import Collection, Iterator

from memory.documents.snapshots import in_batches
from memory.records.models import Derivation


def derived_from(record_ids: Collection[str]) -> Iterator[tuple[str, str]]:
    """One step: each of these records, with a record that derives from it."""
    for ids in in_batches(list(record_ids)):
        yield from Derivation.objects.filter(origin__in=ids).values_list("origin", "record")


def descendants(record_id: str) -> list[str]:
    """At any depth, the nearest first."""
    found: dict[str, None] = {}
    last = [record_id]
    while last := sorted({each for _, each in derived_from(last)} - found.keys()):
        found |= dict.fromkeys(last)
    return list(found)
