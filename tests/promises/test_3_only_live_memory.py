"""Promise 3: only live memory is served, by any route or cache."""

import pytest

from tests.gate.commands import files_in, run
from tests.support.world import add, edited, entry_with, ok, refusal

MARKER = "zanzibar"


def served(world):
    """All that the agent can read."""
    paths = ["/documents", "/documents/rules", "/documents/new", "/proposals"]
    paths += [f"/documents/rules?version={n}" for n in range(4)]
    for proposal in world.agent.read("/proposals")["results"]:
        paths += [f"/proposals/{proposal['id']}", f"/proposals/{proposal['id']}/diff"]
    return "".join(world.agent.get(path).text for path in paths)


@pytest.mark.parametrize("state", ["pending", "blocked", "reject", "request_changes", "withdrawn"])
def test_only_live_memory_is_served_and_never_proposed_text(world, rules, tmp_path, state):
    if state == "blocked":
        world.set_policy(forbidden_patterns=[MARKER])
    text = f"- Write to {MARKER}@acme-mail.com."
    for proposal in (
        world.agent.propose("rules", changes=[add(text)], rationale=MARKER),
        world.agent.propose("new", kind="core", text=text),
    ):
        if state == "withdrawn":
            ok(world.agent.post(f"/proposals/{proposal['id']}/withdraw"))
        elif state in ("reject", "request_changes"):
            ok(world.reviewer.decide(proposal, state))
    assert MARKER not in served(world)
    run(world, "export", "rules", "--to", tmp_path)
    assert MARKER.encode() not in files_in(tmp_path)["rules.md"]
    for page in ("document", "document-download"):
        assert MARKER not in world.viewer.browser.get(world.url(page, rules["id"])).text


def test_only_live_memory_is_served_once_an_entry_is_superseded(world, rules):
    served(world)
    world.approve(edited(world.agent, rules, "Refund", "- Refund up to $60."))
    for path in ("/documents", "/documents/rules"):
        assert "$50" not in world.agent.get(path).text


def test_only_live_memory_is_served_from_warm_caches_after_a_revocation(world, rules):
    world.approve(edited(world.agent, rules, "Refund", "- Refund up to $60."))
    assert "Refund" in served(world)
    old = "/documents/rules?version=1"
    held = {"If-None-Match": world.agent.get(old)["ETag"]}
    body = {"entry": entry_with(rules, "Refund"), "reason": "Abused."}
    ok(world.reviewer.post("/documents/rules/revoke", body))
    assert "Refund" in world.reviewer.get(old).text
    assert "Refund" not in served(world)
    assert world.agent.get(old, headers=held).status_code == 200


def test_only_live_memory_is_served_to_a_retry(world, rules):
    def sign_off():
        key = {"Idempotency-Key": "one"}
        return ok(world.reviewer.post("/documents/rules/baseline", {"version": 1}, headers=key))

    assert "Refund" in sign_off()["text"]
    body = {"entry": entry_with(rules, "Refund"), "reason": "Abused."}
    ok(world.reviewer.post("/documents/rules/revoke", body))
    assert "Refund" not in sign_off()["text"]


def test_only_live_memory_is_served_after_retirement(world, rules):
    served(world)
    world.approve(ok(world.reviewer.post("/documents/rules/retire", {"rationale": "Done."})))
    assert "Refund" not in served(world)
    refusal(world.agent.get(f"/documents/{rules['id']}?version=1"), 404)


def test_no_shared_cache_may_keep_memory(world, rules):
    assert world.agent.get("/documents/rules")["Cache-Control"] == "private, no-cache"
    assert world.agent.get("/documents")["Cache-Control"] == "no-store"
    page = world.viewer.browser.get(world.url("document", rules["id"]))
    assert "no-store" in page["Cache-Control"]
