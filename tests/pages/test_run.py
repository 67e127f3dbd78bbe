from tests.records.support import act, start, work, write
from tests.support.world import SKILL, add, entry_with, ok


def test_it_traces_a_belief_to_source_proposal_and_approver(world, rules):
    evidence = write(world.agent, "Islands are slow.", subject="bob", source="tool")
    change = add("- Islands take two days longer.")
    proposal = world.agent.propose("rules", changes=[change], evidence=[evidence["id"]])
    world.approve(proposal)
    write(world.agent, "Skye", key="home_island")
    write(world.agent, "Likes tea.")
    address = world.url("run", start(world.agent)["id"])

    page = world.viewer.browser.post(
        address, {"q": "Your island will take longer"}, follow=True
    ).text
    assert "Islands take two days longer." in page
    assert "by support, approved by reviewer-acme" in page
    assert world.url("proposal", proposal["id"]) in page
    assert world.url("record", evidence["id"]) in page
    assert "Greet the customer" not in page
    assert "Likes tea." not in page
    assert "Skye" in world.viewer.browser.post(address, {"q": "home island"}, follow=True).text
    assert (
        "No approved text" in world.viewer.browser.post(address, {"q": "canoe"}, follow=True).text
    )


def test_it_shows_what_was_served_and_what_became_of_it(world, rules):
    world.document("track-parcel", "skill", text=SKILL)
    record = write(world.agent, "Likes tea.")
    run = start(world.agent)
    ok(work(world.agent, run, "outcomes", score=1, source="human", used=[record["id"]]))
    ok(act(world.reviewer, "retract", record))
    revocation = {"entry": entry_with(rules, "Refund"), "reason": "Abused."}
    ok(world.reviewer.post("/documents/rules/revoke", revocation))
    page = world.viewer.browser.get(world.url("run", run["id"])).text
    for words in ("Likes tea.", "Retracted", "Used", "self-reported", "$50", "Revoked since"):
        assert words in page
    assert "name and description only" in page


def test_a_resumed_run_links_to_the_earlier_one(world):
    run = start(world.agent)
    resumed = start(world.agent, resume=ok(work(world.agent, run, "checkpoints", base64=""))["id"])
    page = world.viewer.browser.get(world.url("run", resumed["id"])).text
    assert world.url("run", run["id"]) in page


def test_the_list_narrows_to_a_subject_or_a_record(world):
    record = write(world.agent, "Likes tea.")
    anns, bobs = start(world.agent), start(world.agent, subject="bob")
    bob = world.workspace.subjects.get(external_id="bob")
    for query, run in [({"record": record["id"]}, anns), ({"subject": bob.id}, bobs)]:
        page = world.viewer.browser.get(world.url("memory-runs"), query).context["page"]
        assert [each.id for each in page.rows] == [run["id"]]
