"""An alarm's figures as a sentence."""

from governance.drift.models import Alarm, AlarmKind
from governance.drift.reviewer_metrics import RATERS

_SENTENCES: dict[str, str] = {
    AlarmKind.WORSE: "The overall score fell from {before:.2f} over {runs_before:,} runs to "
    "{after:.2f} over the first {runs_after:,} runs of version {version}: a change of "
    "{effect:+.2f}, between {low:+.2f} and {high:+.2f}. This compares before with after, so "
    "something else that changed at the same time could be the cause.",
    AlarmKind.DRIFT: "Version {version} differs much from version {baseline}, the last that was "
    "signed off. Its drift index is {gdi:.2f}, and the threshold is {threshold:g}.",
    AlarmKind.JUDGE: "Against the three weeks before, scores from the judge (a model) moved by "
    "{judge:+.2f} while those from tests and people moved by {others:+.2f}. The agent may be "
    "learning to please the judge.",
    AlarmKind.AGREEMENT: "{raters}: agreement beyond chance is {kappa:.2f} over {pairs:,} pairs in "
    "four weeks, which is under {threshold:g}.",
    AlarmKind.QUEUE: "Waiting for a reviewer for more than {days:,} days: {proposals:,}.",
}


def sentence(alarm: Alarm) -> str:
    return _SENTENCES[alarm.kind].format(raters=RATERS.get(alarm.key), **alarm.figures)
