import pytest

from tests.support.world import add, edited, findings, ok, refusal, replace


def revise(caller, proposal, *changes, **body):
    body = {"base_version": 1, "changes": changes, "rationale": "Again."} | body
    return caller.post(f"/proposals/{proposal['id']}/revisions", body)


@pytest.mark.parametrize("status", ["pending", "blocked", "changes_requested", "conflicted"])
def test_any_open_proposal_takes_a_revision(world, rules, status):
    proposal = edited(world.agent, rules, "Refund", "```" if status == "blocked" else "- Refund.")
    if status == "changes_requested":
        ok(world.reviewer.decide(proposal, "request_changes"))
    if status == "conflicted":
        world.approve(edited(world.agent, rules, "Refund", "- Refund up to $60."))
    assert world.agent.settled(proposal)["status"] == status

    live = world.agent.read("/documents/rules")
    change = replace(live, "Refund", "- Refund up to $70.")
    response = revise(world.agent, proposal, change, base_version=live["version"])
    assert (response.status_code, response.json()["revision"]) == (201, 2)
    assert world.approve(proposal)["status"] == "applied"
    assert "$70" in world.agent.read("/documents/rules")["text"]


def test_a_closed_proposal_takes_none(world, rules):
    proposal = world.approve(world.agent.propose("rules", changes=[add("- One")]))
    assert "applied" in refusal(revise(world.agent, proposal, add("- Two")), 409)


def test_a_revision_keeps_to_its_document_and_its_people(world, rules):
    proposal = world.agent.propose("rules", changes=[add("- One")])
    for field in ({"document": "other"}, {"kind": "core"}, {"subject": "ann"}):
        refusal(revise(world.agent, proposal, add("- Two"), **field), 400)
    refusal(revise(world.viewer, proposal, add("- Two")), 403)
    refusal(revise(world.other_agent, proposal, add("- Two")), 404)


def test_editing_an_agents_proposal_leaves_a_reviewer_free_to_approve(world, rules):
    proposal = world.agent.propose("rules", changes=[add("- One")])
    proposal = world.agent.settled(ok(revise(world.reviewer, proposal, add("- Two"))))
    assert ok(world.reviewer.decide(proposal))["status"] == "applied"


def test_editing_a_persons_proposal_makes_a_reviewer_its_author(world, rules):
    proposal = world.colleague.propose("rules", changes=[add("- One")])
    proposal = world.reviewer.settled(ok(revise(world.reviewer, proposal, add("- Two"))))
    for author in (world.reviewer, world.colleague):
        refusal(author.decide(proposal), 403)


def test_a_waiver_lasts_as_long_as_its_text(world, rules):
    world.set_policy(approvals_medium=2)
    mail = add("- Copy in ann.lee@acme-mail.com.")
    proposal = world.agent.propose("rules", changes=[mail])
    ok(world.reviewer.decide(proposal, waive={findings(proposal, "warn")[0]["id"]: "Ours."}))
    for change, waived in ((mail, True), (add("- Copy in bob.lee@acme-mail.com."), False)):
        proposal = world.agent.settled(ok(revise(world.agent, proposal, change, add("- Two"))))
        assert [each["waived"] for each in findings(proposal, "warn")] == [waived]


def test_a_new_document_that_was_overtaken_can_become_an_edit(world):
    late = world.agent.propose("rules", kind="rulebook", text="- Mine\n")
    world.document(text="- Theirs\n")
    assert world.agent.settled(late)["status"] == "conflicted"
    ok(revise(world.agent, late, add("- Mine")))
    assert world.approve(late)["applied_version"] == 2
    assert world.agent.read("/documents/rules")["text"] == "- Theirs\n- Mine\n"
