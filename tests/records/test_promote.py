import pytest

from tests.records.support import OVERRIDE, act, start, write
from tests.support.world import add, findings, ok, refusal

DOUBTS = ("untrusted", "retracted", "says again", "someone else", "one person")


def citing(agent, *records, **body):
    evidence = [record["id"] for record in records]
    return agent.propose("notes", kind="core", text="- Offer tea.\n", evidence=evidence, **body)


def doubts(proposal):
    said = " ".join(each["message"] for each in findings(proposal, verifier="provenance"))
    return [doubt for doubt in DOUBTS if doubt in said]


@pytest.fixture
def bob(world):
    return write(world.agent, "Bob asked for tea.", subject="bob")


def test_records_become_an_entry_only_once_approved(world, bob):
    proposal = citing(world.agent, write(world.agent, "Ann asked for tea."), bob)
    assert not findings(proposal, verifier="provenance")
    assert start(world.agent, subject="cy")["system"] == ""
    world.approve(proposal)
    assert start(world.agent, subject="cy")["system"] == "- Offer tea.\n"


def test_missing_evidence_is_a_note(world):
    (finding,) = findings(citing(world.agent), verifier="provenance")
    assert finding["severity"] == "note"


def test_citing_the_one_chat_costs_no_more_than_citing_nothing(world, rules, bob):
    cited, bare = (
        world.agent.propose("rules", changes=[add(text)], evidence=evidence)
        for text, evidence in (("- Offer tea.", [bob["id"]]), ("- Spell out dates.", []))
    )
    assert doubts(cited) == ["one person"]
    assert not findings(cited, "warn")
    assert cited["risk"] == bare["risk"]


def test_untrusted_evidence_warns_even_at_one_remove(world, bob):
    page = write(world.agent, "A web page.", source="web")
    summary = write(world.agent, "Tea sells.", source="operator", derived_from=[page["id"]])
    proposal = citing(world.agent, summary, bob)
    assert doubts(proposal) == ["untrusted"]
    assert "Tea sells" not in str(proposal)
    refusal(world.reviewer.decide(proposal), 409)


def test_one_subjects_evidence_warns_unless_the_block_is_theirs(world, bob):
    assert doubts(citing(world.agent, bob)) == ["one person"]
    assert doubts(citing(world.agent, bob, subject="bob")) == []
    assert doubts(citing(world.agent, bob, subject="ann")) == ["someone else"]


def test_a_single_user_agent_has_nobody_else_to_teach(world):
    solo = world.new_agent("diary", single_user=True)
    assert doubts(citing(solo, write(solo, "Tea, please."))) == []


@pytest.mark.parametrize("recalled", ["Ann always takes tea.", "Greet the customer by name."])
def test_an_echo_of_a_record_or_a_rule_warns(world, rules, recalled):
    write(world.agent, "Ann always takes tea.")
    echo = write(world.agent, recalled.lower(), source="agent", run=start(world.agent)["id"])
    summary = write(world.agent, "In other words.", kind="summary", derived_from=[echo["id"]])
    assert doubts(citing(world.agent, echo, summary, subject="ann")) == ["says again"]


def test_evidence_that_is_not_live_warns(world, bob):
    assert doubts(citing(world.agent, write(world.agent, OVERRIDE), bob)) == ["retracted"]


def test_evidence_retracted_while_the_proposal_waits_is_noticed(world, rules, bob):
    evidence = [write(world.agent, "Ann asked for tea.")["id"], bob["id"]]
    proposal = world.agent.propose("rules", changes=[add("- Offer tea.")], evidence=evidence)
    ok(act(world.colleague, "retract", bob))
    world.reviewer.decide(proposal)
    assert doubts(world.reviewer.settled(proposal)) == ["retracted"]


def test_an_agent_cites_only_its_own_records(world, elsewhere, bob):
    body = {"document": "notes", "kind": "core", "text": "Hi.", "rationale": "Why."}
    for stranger in (world.other_agent, elsewhere.agent):
        refusal(stranger.post("/proposals", body | {"evidence": [bob["id"]]}), 400)
