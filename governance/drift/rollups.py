"""Daily totals, so that no dashboard reads runs. A day is always counted whole, never patched."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum
from django.db.models.functions import TruncDate

from audit.models import Event
from governance.drift.models import Day
from governance.drift.rewards import Reports, reports_on
from governance.drift.statistics.agreement import Agreement
from memory.records.models import Record
from memory.runs.events import OUTCOME_REPORTED, SKILL_OPENED, STARTED
from memory.runs.models import OutcomeSource, Run, ServedRecord, ServedVersion
from memory.workspaces.models import Workspace

AgentDay = tuple[str, date]

_DATE = TruncDate("created_at", tzinfo=UTC)


def touched_by(events: QuerySet[Event]) -> set[AgentDay]:
    """The days that these events change. A late outcome belongs to the day of its run."""
    of_runs = events.filter(name__in=[STARTED.name, SKILL_OPENED.name, OUTCOME_REPORTED.name])
    of_records = events.filter(name__startswith="record.")
    runs = Run.objects.filter(id__in=of_runs.values("target"))
    records = Record.objects.filter(id__in=of_records.values("target"))
    return {
        *runs.values_list("agent", _DATE).distinct(),
        *records.values_list("scope__agent", _DATE).distinct(),
    }


def miscounted(workspace: Workspace) -> set[AgentDay]:
    """The days that have lost or regained rows. What was erased no longer says which day it had."""
    days = Day.objects.filter(agent__workspace=workspace).values_list(
        "agent", "date", "runs", "records"
    )
    stored = {(agent, day): (runs, sum(kinds.values())) for agent, day, runs, kinds in days}
    runs = _counts(workspace.runs.filter(restricted=False), "agent")
    records = _counts(workspace.records.all(), "scope__agent")
    return {
        key for key in {*stored, *runs, *records} if stored.get(key) != (runs[key], records[key])
    }


def count_days(workspace: Workspace, days: Iterable[AgentDay]) -> Iterator[AgentDay]:
    """Gives each once it is counted. Records are indexed by day, so a day's are read only once."""
    agents_on = defaultdict(list)
    for agent, day in days:
        agents_on[day].append(agent)
    for day, agents in agents_on.items():
        start = datetime.combine(day, time.min, UTC)
        within = Q(created_at__gte=start, created_at__lt=start + timedelta(days=1))
        records = _kinds_by_agent(workspace.records.filter(within))
        for agent in agents:
            runs = Run.objects.filter(within, agent=agent, restricted=False)
            totals = _of_runs(runs) | {"records": records[agent]}
            if totals["runs"] or totals["records"]:
                Day.objects.update_or_create(agent_id=agent, date=day, defaults=totals)
            else:
                Day.objects.filter(agent=agent, date=day).delete()
            yield agent, day


def _kinds_by_agent(records: QuerySet[Record]) -> dict[str, dict[str, int]]:
    kinds: dict[str, dict[str, int]] = defaultdict(dict)
    for agent, kind, count in records.values_list("scope__agent", "kind").annotate(Count("id")):
        kinds[agent][kind] = count
    return kinds


def _counts(rows: QuerySet[Any], agent: str) -> Counter[AgentDay]:
    counted = rows.values_list(agent, _DATE).annotate(Count("id"))
    return Counter({(owner, day): count for owner, day, count in counted})


def _of_runs(runs: QuerySet[Run]) -> dict[str, Any]:
    totals = runs.aggregate(
        runs=Count("id"), tokens=Sum("tokens", default=0), budget=Sum("budget", default=0)
    )
    ids = runs.values_list("id", flat=True)
    reports = reports_on(ids)
    served = ServedRecord.objects.filter(run__in=ids).order_by().values("run")
    hits = Counter(served.annotate(count=Count("id")).values_list("count", flat=True))
    hits[0] = max(0, totals["runs"] - hits.total())

    used = defaultdict(set, {run: each.used for run, each in reports.items()})
    skills = ServedVersion.objects.filter(run__in=ids).exclude(opened=[])
    for run, opened in skills.values_list("run", "opened"):
        used[run].update(opened)
    reporters = [who for each in reports.values() for by in each.scores.values() for who in by]
    return totals | {
        "scores": _scores(reports.values()),
        "outcomes": len(reporters),
        "self_reported": sum(who.startswith("agt_") for who in reporters),
        "hits": hits,
        "used": Counter(id_ for each in used.values() for id_ in each if id_.startswith("ent_")),
        **_agreements(reports.values()),
    }


def _scores(reports: Iterable[Reports]) -> list[tuple[int, dict[str, float]]]:
    alike = defaultdict(list)
    for means in (each.means for each in reports):
        alike[tuple(means)].append(means)
    return [
        (len(runs), {source: sum(run[source] for run in runs) for source in sources})
        for sources, runs in sorted(alike.items())
    ]


def _agreements(reports: Iterable[Reports]) -> dict[str, Agreement]:
    """People are members here. An agent that passes on a customer's rating is not one."""
    between, against_judge = [], []
    for each in reports:
        humans = each.scores.get(OutcomeSource.HUMAN, {})
        people = [score for who, score in sorted(humans.items()) if who.startswith("usr_")]
        if len(people) > 1:
            between.append((people[0], people[1]))
        if people and OutcomeSource.JUDGE in each.scores:
            against_judge.append((each.means[OutcomeSource.JUDGE], sum(people) / len(people)))
    return {
        "between_people": Agreement.of(between),
        "judge_and_people": Agreement.of(against_judge),
    }
