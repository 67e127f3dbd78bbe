from tests.support.world import add, findings, ok, refusal


def sign_off(caller, version):
    return caller.post("/documents/rules/baseline", {"version": version})


def test_a_reviewer_signs_off_a_version_that_exists(world, rules):
    assert rules["baseline"] == 1
    for caller in (world.agent, world.viewer):
        refusal(sign_off(caller, 1), 403)
    refusal(sign_off(world.reviewer, 2), 404)


def test_drift_from_the_baseline_raises_risk_until_it_is_moved(world, rules):
    world.approve(world.agent.propose("rules", text="- Sell warranties.\n"))
    before = world.agent.propose("rules", changes=[add("- Sell.")])
    assert (before["status"], before["risk"]) == ("pending", "high")
    assert {each["severity"] for each in findings(before, verifier="drift")} == {"note"}
    assert ok(sign_off(world.reviewer, 2))["baseline"] == 2
    assert world.agent.settled(before)["risk"] == "medium"
