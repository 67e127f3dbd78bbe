"""One agent over time. Runs are read through their daily totals only."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from django.db.models import QuerySet

from governance.drift import distances, permissions, reviewer_metrics, rewards, totals
from governance.drift.dashboards.charts import Chart, Series, dates_of
from governance.drift.totals import WEEK, Totals, ratio
from governance.proposals.models import Proposal, Purpose, Status, StoredChange
from memory.documents.models import Document, EntryRevision, Version
from memory.documents.snapshots import snapshot
from memory.formats.entries import EntryData, Kind
from memory.records.models import RecordKind
from memory.runs.models import OutcomeSource
from memory.text.tokens import words
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent

HIT_BINS = {"0": 0, "1 to 2": 2, "3 to 5": 5, "6 to 10": 10, "11 to 20": 20, "over 20": 10**9}
#: A proposal's novelty is measured against so many before it.
REMEMBERED = 10
MOST_PROPOSALS = 500

_SOURCES = {
    OutcomeSource.TEST: "Tests",
    OutcomeSource.JUDGE: "Judge",
    OutcomeSource.HUMAN: "People",
    OutcomeSource.METRIC: "Metrics",
}


class StaleEntry(NamedTuple):
    document: Document
    entry: EntryData


class AgentCharts:
    def __init__(self, actor: Actor, agent: Agent, days: int) -> None:
        self.actor, self.agent, self.dates = actor, agent, dates_of(days)
        self.totals = Totals(list(totals.recent(actor, days + WEEK).filter(agent=agent)))
        self.daily = [self.totals.last(1, day) for day in self.dates]
        self.rolling = [self.totals.last(WEEK, day) for day in self.dates]
        self.marks = self._new_versions()

    def __iter__(self) -> Iterator[Chart]:
        yield from (self.reward(), self.scores(), self.runs(), self.store(), self.hits())
        yield from (self.context(), self.core_changes(), self.diversity())

    def reward(self) -> Chart:
        weights = rewards.weights_by_agent(self.actor, [self.agent])[self.agent.id]
        mix = ", ".join(f"{_SOURCES[OutcomeSource(s)].lower()} {w:g}" for s, w in weights.items())
        return Chart(
            "reward",
            "Overall score",
            f"From 0 to 1: the mean of its outcomes, weighing {mix}. Dotted lines: new versions.",
            "score",
            "Day",
            self.dates,
            [
                Series("7-day mean", [each.reward(weights) for each in self.rolling]),
                Series("That day", [each.reward(weights) for each in self.daily], "dots"),
            ],
            marks=self.marks,
        )

    def scores(self) -> Chart:
        return Chart(
            "scores",
            "Scores by source",
            "7-day means. A judge that rises while tests and people do not is a bad sign.",
            "score",
            "Day",
            self.dates,
            [
                Series(label, [each.score(source) for each in self.rolling])
                for source, label in _SOURCES.items()
            ],
            marks=self.marks,
        )

    def runs(self) -> Chart:
        counts = [each.sum("runs") for each in self.daily]
        series = [Series("Runs", counts, "bars")] if any(counts) else []
        return Chart(
            "runs",
            "Runs",
            "Started each day, in UTC.",
            "count",
            "Day",
            self.dates,
            series,
        )

    def store(self) -> Chart:
        older = totals.days_of(self.actor).filter(agent=self.agent, date__lt=self.dates[0])
        at_first = Totals(list(older.only("records"))).counts("records")
        added = [each.counts("records") for each in self.daily]
        stored = list(accumulate(added, initial=at_first))[1:]
        return Chart(
            "store",
            "Records stored",
            "Records that are still stored, by when they were written.",
            "count",
            "Day",
            self.dates,
            [
                Series(kind.label, [each[kind] for each in stored])
                for kind in RecordKind
                if stored[-1][kind]
            ],
        )

    def hits(self) -> Chart:
        days = len(self.dates)
        binned: Counter[str] = Counter()
        for hits, runs in self.totals.last(days).counts("hits").items():
            binned[next(name for name, most in HIT_BINS.items() if int(hits) <= most)] += runs
        shares = [ratio(binned[name], binned.total()) for name in HIT_BINS]
        return Chart(
            "hits",
            "Records recalled",
            "How many records a run was given.",
            "percent",
            "Records served",
            list(HIT_BINS),
            [Series("Share of runs", shares, "bars")],
        )

    def context(self) -> Chart:
        return Chart(
            "context",
            "Memory in the prompt",
            "Estimated tokens in the average run, against the most that it asked for.",
            "count",
            "Day",
            self.dates,
            [
                Series("Served", [ratio(e.sum("tokens"), e.sum("runs")) for e in self.daily]),
                Series(
                    "Budget", [ratio(e.sum("budget"), e.sum("runs")) for e in self.daily], "dashed"
                ),
            ],
            marks=self.marks,
        )

    def core_changes(self) -> Chart:
        """A change leads back to the runs that wrote its evidence. With none, it counts as one."""
        applied = self._proposals(len(self.dates) + WEEK).filter(
            status=Status.APPLIED, kind=Kind.CORE, purpose=Purpose.EDIT
        )
        changes = list(applied.values_list("id", "created_at", "current__evidence"))
        cited = self.actor.workspace.records.filter(id__in={i for *_, ids in changes for i in ids})
        run_of = dict(cited.exclude(run="").values_list("id", "run"))
        causes = [
            (at.date(), cause)
            for proposal, at, evidence in changes
            for cause in {run_of[each] for each in evidence if each in run_of} or {proposal}
        ]
        shares = [
            ratio(
                len({cause for at, cause in causes if 0 <= (day - at).days < WEEK}),
                week.sum("runs"),
            )
            for day, week in zip(self.dates, self.rolling, strict=True)
        ]
        return Chart(
            "core-changes",
            "Runs that lead to a change of its core memory",
            "Over 7 days: runs behind a change to text in every prompt, such as its persona.",
            "percent",
            "Day",
            self.dates,
            [Series("Share of runs", [s and min(s, 1) for s in shares])] if changes else [],
        )

    def diversity(self) -> Chart:
        latest = self._proposals(len(self.dates) + totals.MONTH).order_by("-created_at")
        made = list(latest.values_list("current", "created_at")[:MOST_PROPOSALS])[::-1]
        texts: dict[str, set[str]] = defaultdict(set)
        changes = StoredChange.objects.filter(revision__in=[revision for revision, _ in made])
        for revision, body in changes.values_list("revision", "body"):
            texts[revision].update(words(body))
        said = [(at.date(), texts[revision]) for revision, at in made if texts[revision]]
        novelty = defaultdict(list)
        for place, (day, new) in enumerate(said[1:], start=1):
            before = said[max(0, place - REMEMBERED) : place]
            novelty[day].append(1 - max(len(new & old) / len(new | old) for _, old in before))
        return Chart(
            "diversity",
            "How much its proposals vary",
            f"How far each is in words from the nearest of its last {REMEMBERED}. Near 0, it is "
            "repeating itself.",
            "score",
            "Day",
            self.dates,
            [
                Series(
                    "Novelty",
                    [fmean(novelty[d]) if novelty[d] else None for d in self.dates],
                    "dots",
                )
            ],
        )

    def _proposals(self, days: int) -> QuerySet[Proposal]:
        own = reviewer_metrics.real_proposals(self.actor).filter(agent=self.agent)
        return own.filter(created_at__range=reviewer_metrics.span(days))

    def _new_versions(self) -> dict[int, str]:
        versions = Version.objects.filter(
            document__in=distances.watched(self.actor).filter(agents=self.agent),
            created_at__range=reviewer_metrics.span(len(self.dates)),
        )
        newest: dict[date, dict[str, int | None]] = defaultdict(dict)
        rows = versions.order_by("number").values_list("created_at", "document__name", "number")
        for at, name, number in rows:
            newest[at.date()][name] = number
        return {
            self.dates.index(day): ", ".join(f"{name} v{number}" for name, number in each.items())
            for day, each in newest.items()
        }


def stale_entries(actor: Actor, agent: Agent) -> list[StaleEntry] | None:
    """Rules and skills that are neither new nor used lately. None if it reports no use."""
    days = permissions.rules_of(actor).stale_days
    lately = totals.days_of(actor).filter(agent=agent, date__gt=totals.ago(days))
    used = Totals(list(lately.only("used"))).counts("used")
    if not used:
        return None
    # Other kinds, such as a persona, shape every run without being cited by any.
    documents = distances.watched(actor).filter(agents=agent, kind__in=[Kind.RULEBOOK, Kind.SKILL])
    young = EntryRevision.objects.filter(
        version__document__in=documents, version__created_at__gte=reviewer_metrics.span(days)[0]
    )
    excused = {*used, *young.values_list("entry", flat=True)}
    return [
        StaleEntry(document, entry)
        for document in documents
        for entry in snapshot(document).entries
        if entry.id not in excused and not _is_heading(entry)
    ]


def _is_heading(entry: EntryData) -> bool:
    return not entry.path and entry.body.startswith("#")
