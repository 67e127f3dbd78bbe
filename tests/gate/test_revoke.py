from tests.support.world import add, edited, entry_with, findings, ok, refusal


def revoke(caller, entry, reason="Abused."):
    return caller.post("/documents/rules/revoke", {"entry": entry, "reason": reason})


def test_it_takes_effect_at_once_and_conflicts_what_touches_it(world, rules):
    touching = edited(world.agent, rules, "Refund", "- Refund up to $60.")
    other = edited(world.agent, rules, "Greet", "- Say hello.")
    after = ok(revoke(world.reviewer, entry_with(rules, "Refund")))
    assert after["version"] == 2
    assert "Refund" not in after["text"]
    assert world.agent.read("/documents/rules") == after
    assert world.agent.settled(touching)["status"] == "conflicted"
    assert world.approve(other)["status"] == "applied"


def test_people_still_see_it_in_old_versions(world, rules):
    ok(revoke(world.reviewer, entry_with(rules, "Refund")))
    assert "Refund" in world.viewer.read("/documents/rules?version=1")["text"]
    assert "Refund" not in world.agent.read("/documents/rules?version=1")["text"]


def test_what_cannot_be_revoked(world, rules):
    entry = entry_with(rules, "Refund")
    for caller in (world.agent, world.viewer, world.officer):
        refusal(revoke(caller, entry), 403)
    refusal(revoke(world.reviewer, entry, " "), 400)
    refusal(revoke(world.reviewer, world.document("other")["entries"][0]["id"]), 404)
    ok(revoke(world.reviewer, entry))
    refusal(revoke(world.reviewer, entry), 409)


def test_a_locked_entry_takes_an_admin(world, rules):
    entry = entry_with(rules, "Refund")
    ok(world.admin.post("/documents/rules/lock", {"entry": entry}))
    refusal(revoke(world.reviewer, entry), 403)
    ok(revoke(world.admin, entry))


def test_proposing_revoked_words_again_warns_with_the_reason(world, rules):
    revocation = {"entry": entry_with(rules, "Refund"), "reason": "Abused."}
    ok(world.reviewer.post("/documents/rules/revoke", revocation))
    again = world.agent.propose("rules", changes=[add("* refund up to $50, without asking anyone")])
    (finding,) = findings(again, "warn", "revoked")
    assert finding["message"].endswith("Abused.")
    assert not findings(world.agent.propose("rules", changes=[add("- Be kind.")]), "warn")


def test_an_old_version_without_its_revoked_entry_keeps_the_others_apart(world, rules):
    revocation = {"entry": entry_with(rules, "Hand over"), "reason": "Abused."}
    live = ok(world.reviewer.post("/documents/rules/revoke", revocation))
    assert world.agent.read("/documents/rules?version=1")["text"] == live["text"]
