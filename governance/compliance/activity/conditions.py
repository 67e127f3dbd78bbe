"""Conditions on events, each stated once for both the database and the archive."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

from django.db.models import Q, QuerySet

from audit.models import Event


@dataclass(frozen=True)
class Condition:
    q: Q
    holds: Callable[[Event], bool]

    def __and__(self, other: "Condition") -> "Condition":
        return Condition(self.q & other.q, lambda event: self.holds(event) and other.holds(event))

    def __or__(self, other: "Condition") -> "Condition":
        return Condition(self.q | other.q, lambda event: self.holds(event) or other.holds(event))

    def __invert__(self) -> "Condition":
        return Condition(~self.q, lambda event: not self.holds(event))


NEVER = Condition(Q(pk__in=[]), lambda event: False)
# An empty Q would drop out of an "or" rather than satisfy it.
ALWAYS = ~NEVER


def among(values: Collection[str] | QuerySet[Any], *columns: str) -> Condition:
    """One of the columns holds one of the values, or the id of one of the rows."""
    ids = values.values_list("id", flat=True) if isinstance(values, QuerySet) else values
    # Rows are fetched only if the archive is reached.
    known = cache(lambda: frozenset(ids))
    return Condition(
        Q(*((f"{column}__in", ids) for column in columns), _connector=Q.OR),
        lambda event: any(getattr(event, column) in known() for column in columns),
    )


def starts_with(column: str, prefix: str) -> Condition:
    return Condition(
        Q(**{f"{column}__startswith": prefix}),
        lambda event: getattr(event, column).startswith(prefix),
    )


def between(since: datetime | None, until: datetime | None) -> Condition:
    """Both ends count."""
    if not (since or until):
        return ALWAYS
    first = since or datetime.min.replace(tzinfo=UTC)
    last = until or datetime.max.replace(tzinfo=UTC)
    return Condition(Q(at__range=(first, last)), lambda event: first <= event.at <= last)


def carries(key: str) -> Condition:
    """The id is somewhere in the event's data."""
    return Condition(Q(data__icontains=key), lambda event: key in json.dumps(event.data))
