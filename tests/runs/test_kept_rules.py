"""A run says which of its text a client may keep for other subjects."""

from tests.support.world import ok
from tests.trials.support import RunningTrial


def test_rules_leave_out_the_subjects_block_and_a_trials_candidate(world):
    approved = world.document("rules", text="- Be kind.\n")["text"]
    world.document("profile", "core", text="Keeps ferrets.\n", subject="cust-ann")
    hers, his = (ok(world.agent.post("/runs", {"subject": e})) for e in ("cust-ann", "cust-bob"))
    assert ("ferrets" in hers["system"], hers["rules"]) == (True, approved)
    assert (his["system"], his["rules"]) == (approved, None)
    trial = RunningTrial(world)
    candidate, control = trial.run("candidate"), trial.run("control")
    assert candidate["system"] != candidate["rules"] == approved
    assert (control["system"], control["rules"]) == (approved, None)
