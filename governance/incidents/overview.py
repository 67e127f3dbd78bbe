"""An incident at a glance: its counts, its timeline, whom it reached, and by what way."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q

from governance import lineage
from governance.incidents import items, rules
from governance.incidents.models import Incident, Type, Why
from governance.incidents.rows import Row, rows_for
from memory.records.models import Record
from memory.runs.models import ServedVersion
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent, Subject

#: A longer chain is drawn without its middle.
CHAIN_STEPS = 7
_COLUMNS = 60
_EXPOSED = Q(type=Type.RUN, why__in=[Why.MATCHES, Why.SERVED, Why.WROTE, Why.RESUMED])
_LANES = {
    "Matching records": Q(type=Type.RECORD, why=Why.MATCHES, included=True),
    "Other records": Q(type=Type.RECORD, included=True) & ~Q(why=Why.MATCHES),
    "Exposed runs": _EXPOSED,
    "Rules changed": Q(type=Type.ENTRY),
}


class Counts(NamedTuple):
    records: int
    #: Of those, how many have since been erased, have aged out, or are not in a restored backup.
    gone: int
    matching: int
    derived: int
    suspect: int
    later: int
    left_out: int
    runs: int
    users: int
    runs_without_user: int
    checkpoints: int
    proposals: int
    rules: int

    @property
    def held(self) -> int:
        return self.records - self.gone


class Served(NamedTuple):
    """One user's exposed runs and reached records. Those that name no user have no subject."""

    subject: Subject | None
    runs: int
    first: datetime | None
    last: datetime | None
    #: How many of the reached records are about them.
    records: int

    @property
    def subject_id(self) -> str | None:
        return self.subject.id if self.subject else None


class Dot(NamedTuple):
    percent: int
    radius: int
    total: int


class Lane(NamedTuple):
    label: str
    total: int
    first: datetime
    last: datetime
    dots: list[Dot]


class Timeline(NamedTuple):
    start: datetime
    end: datetime
    lanes: list[Lane]


class Chain(NamedTuple):
    origin: str
    #: From the source on. A number stands for so many steps that are not drawn.
    steps: list[Row | int]


@dataclass(frozen=True)
class RuleInFull:
    rule: rules.Rule
    chain: Chain

    @property
    def servings(self) -> Q:
        """Of the versions that held the reached entry."""
        rule = self.rule
        return Q(document=rule.document, version__range=(rule.since, rule.last_version))

    @cached_property
    def runs_served(self) -> int:
        return ServedVersion.objects.filter(self.servings).count() if self.rule.reached else 0


@dataclass(frozen=True)
class Overview:
    actor: Actor
    incident: Incident

    @cached_property
    def counts(self) -> Counts:
        def of(condition: Q) -> Count:
            return Count("id", filter=condition)

        records = Q(type=Type.RECORD, included=True)
        return Counts(
            **self.incident.items.aggregate(
                records=of(records),
                gone=of(records & ~Q(Exists(Record.objects.filter(id=OuterRef("key"))))),
                derived=of(records & Q(why=Why.DERIVED)),
                matching=of(records & Q(why=Why.MATCHES)),
                suspect=of(records & Q(why=Why.SUSPECT)),
                later=of(records & Q(why=Why.LATER)),
                left_out=of(Q(included=False)),
                runs=of(_EXPOSED),
                users=Count("subject", filter=_EXPOSED & ~Q(subject=""), distinct=True),
                runs_without_user=of(_EXPOSED & Q(subject="")),
                checkpoints=of(Q(type=Type.CHECKPOINT)),
                proposals=of(Q(type=Type.PROPOSAL)),
                rules=of(Q(type=Type.ENTRY)),
            )
        )

    @cached_property
    def timeline(self) -> Timeline | None:
        dated = self.incident.items.exclude(at=None).order_by("at").values_list("at", flat=True)
        lanes = {name: [*filter(None, dated.filter(which))] for name, which in _LANES.items()}
        if not (lanes := {name: times for name, times in lanes.items() if times}):
            return None
        start = min(times[0] for times in lanes.values())
        end = max(times[-1] for times in lanes.values())
        return Timeline(start, end, [_lane(*each, start, end) for each in lanes.items()])

    @cached_property
    def served(self) -> list[Served]:
        theirs = Q(type=Type.RECORD, included=True)
        found = self.incident.items.filter(_EXPOSED | theirs).values_list("subject")
        found = found.annotate(
            runs=Count("id", filter=_EXPOSED),
            first=Min("at", filter=_EXPOSED),
            last=Max("at", filter=_EXPOSED),
            records=Count("id", filter=theirs),
        ).order_by(F("first").asc(nulls_last=True), "subject")
        subjects = self.actor.workspace.subjects.in_bulk([each[0] for each in found])
        return [Served._make((subjects.get(each[0]), *each[1:])) for each in found]

    @cached_property
    def served_a_rule(self) -> list[Served]:
        """A rule reaches users who never met the records that it came from."""
        if not (servings := [each.servings for each in self.rules if each.rule.reached]):
            return []
        by_user = ServedVersion.objects.filter(reduce(or_, servings)).values_list("run__subject")
        found = by_user.annotate(
            runs=Count("run", distinct=True),
            first=Min("run__created_at"),
            last=Max("run__created_at"),
        ).order_by("first")
        subjects = self.actor.workspace.subjects.in_bulk([each[0] for each in found if each[0]])
        return [Served._make((subjects.get(each[0]), *each[1:], 0)) for each in found]

    @cached_property
    def origins(self) -> list[tuple[str, int]]:
        """Of the matching records, the commonest first. A short prefix can catch strangers."""
        keys = self.incident.items.filter(type=Type.RECORD, why=Why.MATCHES).values_list("key")
        stated = lineage.pairs(Record.objects.all(), "id", "origin", [key for (key,) in keys])
        return Counter(origin for _, origin in stated if origin).most_common()

    @cached_property
    def similar_origins(self) -> list[str]:
        """For an origin that matched nothing, as when it was typed without its https://."""
        core = self.incident.origin.rpartition("://")[2].removeprefix("www.")
        found = self.actor.workspace.records.filter(origin__icontains=core)
        return list(found.values_list("origin", flat=True).distinct()[:5]) if core else []

    @cached_property
    def rules(self) -> list[RuleInFull]:
        return [RuleInFull(e, self._chain_to(e.item.key)) for e in rules.rules_of(self.incident)]

    @cached_property
    def awaiting(self) -> int:
        return sum(each.rule.state == rules.State.AWAITING for each in self.rules)

    @cached_property
    def longest_chain(self) -> Chain | None:
        """For an incident that reached no rule."""
        last = self.incident.items.filter(included=True).exclude(via="").exclude(type="checkpoint")
        key = last.order_by("id").values_list("key", flat=True).last()
        return self._chain_to(key) if key else None

    @cached_property
    def unheld_matches(self) -> int:
        return items.unheld_matches(self.incident)

    @cached_property
    def without_origin(self) -> int:
        """Records of the same time that could have come from there too, for all that we know."""
        if not self.incident.origin:
            return 0
        since = self.timeline.start if self.timeline else self.incident.since
        found = self.actor.workspace.records.filter(origin="", source__in=["web", "tool", ""])
        found = found.filter(created_at__gte=since) if since else found
        reached = self.incident.items.filter(type=Type.RECORD, included=True).values("key")
        return found.exclude(id__in=reached)[:1_000].count()

    @cached_property
    def agent(self) -> Agent | None:
        return people.agents(self.actor).filter(id=self.incident.agent).first()

    @cached_property
    def subject(self) -> Subject | None:
        return people.subjects(self.actor).filter(id=self.incident.subject).first()

    @cached_property
    def names(self) -> dict[str, str]:
        incident = self.incident
        acted = [incident.opened_by, incident.ordered_by, incident.contained_by]
        acted += incident.decisions.values_list("reviewer", flat=True)
        return people.actor_names(self.actor, filter(None, acted))

    @property
    def subjects_shown(self) -> list[str]:
        """In its terms and its chains."""
        chains = [each.chain for each in self.rules] or filter(None, [self.longest_chain])
        rows = (step for chain in chains for step in chain.steps if isinstance(step, Row))
        return [self.incident.subject, *(row.item.subject for row in rows)]

    @cached_property
    def _leads(self) -> dict[str, str]:
        return dict(self.incident.items.values_list("key", "via"))

    def _chain_to(self, key: str) -> Chain:
        keys = [*self._back_from(key)][::-1]
        hidden = keys[2 : 3 - CHAIN_STEPS] if len(keys) > CHAIN_STEPS else []
        shown = self.incident.items.filter(key__in=[e for e in keys if e not in hidden])
        by_key = {row.item.key: row for row in rows_for(self.actor, shown)}
        steps: list[Row | int] = [by_key[each] for each in keys if each in by_key]
        if hidden:
            steps.insert(2, len(hidden))
        return Chain(getattr(by_key[keys[0]].thing, "origin", ""), steps)

    def _back_from(self, key: str) -> Iterator[str]:
        while key in self._leads:
            yield key
            key = self._leads[key]


def _lane(label: str, times: list[datetime], start: datetime, end: datetime) -> Lane:
    span = (end - start).total_seconds() or 1
    columns = Counter(round((each - start).total_seconds() / span * _COLUMNS) for each in times)
    dots = [
        Dot(round(2 + 96 * column / _COLUMNS), min(3 + count.bit_length(), 10), count)
        for column, count in columns.items()
    ]
    return Lane(label, len(times), times[0], times[-1], dots)
