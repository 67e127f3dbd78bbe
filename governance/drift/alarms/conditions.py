"""The alarms that ought to stand now, unsaved."""

from collections.abc import Iterator
from datetime import timedelta

from django.utils import timezone

from governance.drift import distances, permissions, reviewer_metrics, rewards, totals
from governance.drift.models import Alarm, AlarmKind
from governance.drift.statistics import regressions
from governance.drift.statistics.regressions import ENOUGH_BEFORE, LOOKS
from governance.drift.totals import WEEK, Totals
from memory.documents.models import Document, Version
from memory.runs.models import OutcomeSource
from memory.workspaces.actors import Actor
from memory.workspaces.policy.drift import DriftRules

#: Kappa from fewer pairs is too unsteady to raise an alarm.
FEWEST_PAIRS = 30
#: How long a version that has had all its looks is still tested, for outcomes that come late.
LATE = timedelta(days=7)


def states(actor: Actor) -> list[Alarm]:
    """These clear by themselves when they stop being true."""
    rules, days = permissions.rules_of(actor), list(totals.recent(actor, 4 * WEEK))
    return [
        *_drifted(actor, rules),
        *_judges_rising_alone(totals.by_agent(days), rules),
        *_disagreements(actor, Totals(days), rules),
        *_long_waits(actor, rules),
    ]


def worse_versions(actor: Actor) -> Iterator[Alarm]:
    """Each version raises at most one, and a document has one at a time."""
    raised = actor.workspace.alarms.filter(kind=AlarmKind.WORSE)
    known = set(raised.values_list("key", flat=True))
    changed = distances.watched(actor).filter(version__gt=1)
    for document in changed.exclude(alarms__in=raised.filter(cleared_at=None)):
        key = f"{document.id}:{document.version}"
        if key not in known and (figures := _drop_of(actor, document)):
            yield _on(document, AlarmKind.WORSE, key, figures)


def _on(document: Document, kind: AlarmKind, key: str, figures: dict[str, float]) -> Alarm:
    figures = figures | {"version": document.version}
    return Alarm(kind=kind, key=key, document=document, agent_id=document.owner_id, figures=figures)


def _drifted(actor: Actor, rules: DriftRules) -> Iterator[Alarm]:
    for document, gdi in distances.from_baselines(distances.watched(actor)):
        if gdi >= rules.drift_threshold:
            figures = {
                "gdi": gdi,
                "threshold": rules.drift_threshold,
                "baseline": document.baseline,
            }
            yield _on(document, AlarmKind.DRIFT, f"{document.id}:{document.baseline}", figures)


def _judges_rising_alone(agents: dict[str, Totals], rules: DriftRules) -> Iterator[Alarm]:
    for agent, month in agents.items():
        gap = regressions.judge_gap(
            _judge_and_others(month.last(3 * WEEK, totals.ago(WEEK))),
            _judge_and_others(month.last(WEEK)),
            yearly_budget=rules.false_alarms_per_year / 2,
            at_least=rules.judge_gap,
        )
        if gap:
            yield Alarm(kind=AlarmKind.JUDGE, key=agent, agent_id=agent, figures=gap._asdict())


def _judge_and_others(span: Totals) -> list[tuple[float, float]]:
    pairs = (
        (day.score(OutcomeSource.JUDGE), day.score(OutcomeSource.TEST, OutcomeSource.HUMAN))
        for day in (Totals([each]) for each in span.days)
    )
    return [(judge, others) for judge, others in pairs if judge is not None and others is not None]


def _disagreements(actor: Actor, month: Totals, rules: DriftRules) -> Iterator[Alarm]:
    for key, agreement in reviewer_metrics.agreements(actor, month, 4 * WEEK).items():
        kappa = agreement.kappa
        if agreement.pairs >= FEWEST_PAIRS and kappa is not None and kappa < rules.lowest_kappa:
            figures = {"kappa": kappa, "pairs": agreement.pairs, "threshold": rules.lowest_kappa}
            yield Alarm(kind=AlarmKind.AGREEMENT, key=key, figures=figures)


def _long_waits(actor: Actor, rules: DriftRules) -> Iterator[Alarm]:
    days = rules.queue_alarm_days
    late = reviewer_metrics.waiting(actor).filter(
        status_since__lt=timezone.now() - timedelta(days=days)
    )
    if days and (count := late.count()):
        yield Alarm(kind=AlarmKind.QUEUE, key="", figures={"proposals": count, "days": days})


def _drop_of(actor: Actor, document: Document) -> dict[str, float] | None:
    servings = rewards.scored_servings(document)
    live = servings.filter(version=document.version)
    after = dict(live.values_list("run", "run__active_at")[: LOOKS[-1]])
    is_settled = len(after) == LOOKS[-1] and max(after.values()) < timezone.now() - LATE
    if len(after) < LOOKS[0] or is_settled:
        return None
    earlier = servings.filter(version__lt=document.version).reverse()
    rows = list(earlier.values_list("run", "version")[: LOOKS[-1]])
    oldest = min((version for _, version in rows[:ENOUGH_BEFORE]), default=0)
    before = {run: version for run, version in rows if version >= oldest}

    scored = rewards.scored_runs(actor, [*before, *after])
    old, new = ([scored[run] for run in side if run in scored] for side in (before, after))
    rules = permissions.rules_of(actor)
    chance = regressions.chance_per_version(rules.false_alarms_per_year / 2, _pace(document))
    found = regressions.drop(
        rewards.as_sample(old + new), len(old), chance=chance, at_least=rules.reward_drop
    )
    if found is None:
        return None
    # Back to the last version that is known to have done better. One with few runs is not.
    versions = list(before.values())
    proven = (each for each in dict.fromkeys(versions) if versions.count(each) >= LOOKS[0])
    return found._asdict() | {"back_to": next(proven, oldest)}


def _pace(document: Document) -> int:
    """How many versions its agents have been given in the last month."""
    theirs = Document.objects.filter(agents__in=document.agents.all(), subject=None)
    since = timezone.now() - timedelta(days=totals.MONTH)
    return Version.objects.filter(document__in=theirs, created_at__gte=since).count()
