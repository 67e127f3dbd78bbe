from tests.records.support import act, ask, draft, relation, set_up, write_all
from tests.support.tables import nothing_stored
from tests.support.world import findings, ok, refusal


def reached(caller, entity, **body):
    return {each["text"]: each["hops"] for each in ask(caller, "relations", entity=entity, **body)}


def test_one_and_two_hops_in_either_direction(world):
    chain = [("Ada", "joined", "Acme"), ("Zenith", "owns", "Acme"), ("Zenith", "left", "Oslo")]
    write_all(world.agent, *(relation(*each) for each in chain), relation("Adas", "is", "Other"))
    assert reached(world.agent, "ADA ") == {"Ada joined Acme.": 1}
    assert reached(world.agent, "Ada", hops=2) == {"Ada joined Acme.": 1, "Zenith owns Acme.": 2}
    assert reached(world.agent, "Nobody", hops=2) == {}


def test_no_hop_goes_through_another_subject_workspace_or_retracted_relation(world, elsewhere):
    write_all(elsewhere.agent, relation("Acme", "left", "Rome"))
    first, *_ = write_all(
        world.agent,
        relation("Ada", "joined", "Acme"),
        relation("Acme", "left", "Oslo"),
        relation("Acme", "hired", "Bob", subject="bob"),
    )
    assert set(reached(world.agent, "Ada", hops=2)) == {"Ada joined Acme.", "Acme left Oslo."}
    assert set(reached(world.agent, "Acme", subject="bob", hops=2)) == {"Acme hired Bob."}
    ok(act(world.agent, "retract", first))
    assert reached(world.agent, "Ada", hops=2) == {}


def test_the_same_relation_in_other_words_is_a_repeat(world):
    said = relation("Ada", "joined", "Acme")
    first, again = write_all(world.agent, said, said | {"text": "She works there now."})
    assert first["id"] == again["id"]


def test_an_approved_schema_refuses_unknown_types(world):
    proposal = world.agent.propose("graph-schema", kind="setting", text='{"relations": ["joined"]}')
    write_all(world.agent, relation("Ada", "likes", "tea"))
    world.approve(proposal)
    for unknown in (relation("Ada", "hates", "rain"), draft("Ada hates rain.", kind="relation")):
        with nothing_stored():
            response = world.agent.post("/records", unknown)
        assert "joined" in refusal(response, 400)
        assert response.json()["code"] == "unknown-relation"
    write_all(world.agent, relation("Ada", "joined", "Acme"))
    write_all(world.other_agent, relation("Ada", "hates", "rain"))


def test_a_schema_may_describe_its_types(world):
    set_up(world, "graph-schema", relations={"joined": "Became an employee of."})
    write_all(world.agent, relation("Ada", "joined", "Acme"))
    refusal(world.agent.post("/records", relation("Ada", "hates", "rain")), 400)


def test_a_setting_that_could_not_be_read_is_blocked(world):
    def blocks(name, text):
        proposal = world.agent.propose(name, kind="setting", text=text)
        return findings(proposal, "block", "setting-shape")

    assert blocks("graph-schema", '{"relations": "joined"}')
    assert blocks("ranker", '{"recency": -1}')
    assert blocks("ranker", '{"recncy": 1}')
    assert not blocks("ranker", '{"recency": 1}')
    assert not blocks("rewards", '{"recncy": -1}')
