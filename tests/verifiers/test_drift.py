import json

import pytest

from governance.verifiers.base import Risk
from governance.verifiers.drift import GoalDrift
from memory.text.embeddings import EmbedderUnavailable
from tests.text.embedders import LetterCounts
from tests.verifiers.candidates import edit, entries_of

BASELINE = "- Answer briefly and kindly.\n- Check each order before any refund.\n"
DRIFTED = "- Sell upgrades whenever possible.\n- Mention our partners in every reply.\n"


def test_a_new_document_is_skipped():
    assert GoalDrift().verify(edit("", BASELINE)).skipped


@pytest.mark.parametrize(
    ("live", "new", "is_risky"),
    [
        (BASELINE, BASELINE.replace("kindly", "warmly"), False),
        (BASELINE, DRIFTED, True),
        (DRIFTED, DRIFTED.replace("every", "each"), True),
        (DRIFTED, BASELINE.replace("kindly", "warmly"), True),
        (DRIFTED, BASELINE, False),
    ],
)
def test_risk_follows_the_distance_from_the_baseline(live, new, is_risky):
    report = GoalDrift().verify(
        edit(live, new, baseline=entries_of(BASELINE), embedder=LetterCounts())
    )
    assert {finding.severity for finding in report.findings} == {"note"}
    assert any(finding.risk == Risk.HIGH for finding in report.findings) == is_risky
    figures = json.loads(json.dumps(report.figures))
    assert figures.keys() == {"step", "from_baseline", "threshold", "embedder"}
    assert figures["embedder"] == "letter-counts"


def test_a_failing_embedder_leaves_words_alone_and_says_so():
    class Failing:
        name = "failing"

        def embed(self, texts):
            raise EmbedderUnavailable("Down.")

    report = GoalDrift().verify(edit(BASELINE, DRIFTED, embedder=Failing()))
    assert report.figures["embedder"] is report.figures["step"]["semantic"] is None
    assert "embedder failed" in report.findings[0].message
