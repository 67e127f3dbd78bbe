from memory.jobs.runner import drain
from memory.workspaces.models import Workspace
from mnemogate.sample.fill import fill_sample


def test_the_sample_has_something_of_everything(db):
    fill_sample(with_history=False)
    drain()
    sample = Workspace.objects.get(is_sample=True)
    assert {each.kind for each in sample.records.all()} == {
        "episode",
        "fact",
        "summary",
        "relation",
    }
    assert {each.status for each in sample.records.all()} == {"live", "superseded", "quarantined"}
    assert sample.runs.filter(records__isnull=False, outcomes__isnull=False).exists()
    citing = [each.current for each in sample.proposals.all() if each.current.evidence]
    statuses = sorted(each.checks.get(verifier="provenance").status for each in citing)
    assert statuses == ["passed"] * 4 + ["warned"] * 4
