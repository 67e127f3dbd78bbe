import pytest

from tests.support.tables import nothing_stored
from tests.support.world import add, findings, ok, refusal


@pytest.fixture
def block(world):
    return world.document("human", "core", subject="ann", text="Ann likes tea.\n")


def test_it_is_low_risk_and_may_hold_its_subjects_details(world):
    text = "Her address is ann.lee@acme-mail.com."
    proposal = world.agent.propose("human", kind="core", subject="ann", text=text)
    assert (proposal["risk"], findings(proposal, "warn")) == ("low", [])


def test_it_is_read_by_id_and_left_out_of_an_agents_lists(world, block):
    assert world.agent.read(f"/documents/{block['id']}")["text"] == "Ann likes tea.\n"
    assert world.agent.read("/documents")["results"] == []
    refusal(world.agent.get("/documents/human"), 404)


def test_it_is_changed_by_id_or_by_name_and_subject(world, block):
    world.approve(world.agent.propose(block["id"], changes=[add("No sugar.")]))
    change = {"base_version": 2, "changes": [add("No milk.")]}
    applied = world.approve(world.agent.propose("human", subject="ann", **change))
    assert (applied["document_id"], applied["applied_version"]) == (block["id"], 3)


def test_a_refused_proposal_adds_no_subject(world, block):
    body = {"subject": "bob", "text": "Bob likes rum.", "rationale": "Why."}
    with nothing_stored():
        for more, cause in (
            ({"document": "human", "kind": "rulebook"}, "Only a core block"),
            ({"document": "human", "kind": "core", "rationale": " "}, "rationale"),
            ({"document": block["id"], "base_version": 1}, "not about that subject"),
        ):
            assert cause in refusal(world.agent.post("/proposals", body | more), 400)


def test_identifiers_add_up(world):
    for identifier in ("Ann Lee", "ann@example.com"):
        known = ok(world.agent.post("/subjects", {"subject": "ann", "identifiers": [identifier]}))
    assert known["identifiers"] == ["Ann Lee", "ann@example.com"]
