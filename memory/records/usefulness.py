"""How much each record has helped: being used in runs that then went well."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from memory.workspaces.models import Agent

#: It is drawn from a subject's latest so many scored runs.
RUNS = 50
#: As if each record had also been served this often in vain, so that one lucky run says little.
_DOUBT = 2


class Report(NamedTuple):
    score: float
    used: Collection[str]


class PastRun(NamedTuple):
    served: Collection[str]
    reports: Sequence[Report]


def tally(runs: Iterable[PastRun]) -> dict[str, float]:
    """From 0 to 1, for each record that was ever used: the score it earned per time served."""
    servings: Counter[str] = Counter()
    earned: dict[str, float] = defaultdict(float)
    for served, reports in runs:
        servings.update(list(served))
        score = sum(report.score for report in reports) / len(reports)
        for record in {each for report in reports for each in report.used if each in served}:
            earned[record] += score
    return {record: score / (servings[record] + _DOUBT) for record, score in earned.items()}


def so_far(agent: Agent, subject: str | None) -> dict[str, float]:
    """Only a subject's own runs count, so that no user can sway what another is served."""
    theirs = agent.runs.filter(subject__external_id=subject, restricted=False)
    scored = theirs.exclude(outcomes=None).order_by("-created_at")
    latest = agent.runs.filter(id__in=list(scored.values_list("id", flat=True)[:RUNS]))
    served, reports = defaultdict(set), defaultdict(list)
    for run, record in latest.values_list("id", "records__record"):
        served[run].add(record)
    for run, score, used in latest.values_list("id", "outcomes__score", "outcomes__used"):
        reports[run].append(Report(score, used))
    return tally(PastRun(served[run], said) for run, said in reports.items())
