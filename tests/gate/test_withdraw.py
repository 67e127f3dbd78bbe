from tests.support.world import add, ok, refusal


def withdraw(caller, proposal):
    return caller.api.generic("POST", f"/api/v1/proposals/{proposal['id']}/withdraw")


def test_its_proposer_or_an_admin_withdraws_once(world, rules):
    for caller in (world.agent, world.admin):
        proposal = world.agent.propose("rules", changes=[add("- Be brief.")])
        refusal(withdraw(world.reviewer, proposal), 403)
        refusal(withdraw(world.other_agent, proposal), 404)
        assert ok(withdraw(caller, proposal))["status"] == "withdrawn"
        refusal(withdraw(caller, proposal), 409)
        refusal(world.reviewer.decide(proposal), 409)


def test_late_checks_do_not_reopen_it(world):
    body = {"document": "persona", "kind": "core", "text": "Be calm.", "rationale": "Why."}
    proposal = ok(withdraw(world.agent, ok(world.agent.post("/proposals", body))))
    after = world.agent.settled(proposal)
    assert after["status"] == "withdrawn"
    assert {check["status"] for check in after["checks"]} == {"skipped"}
