from governance.proposals.models import Reread
from tests.compliance.support import (
    act,
    answer,
    bobs,
    checkpoint,
    exported,
    hers,
    known_as,
    start,
    text_of,
    without,
)
from tests.records.support import everything_served, found
from tests.support.world import ok, refusal


def served(world):
    replies = [everything_served(world.agent, "tea", who) for who in ("cust-ann", "cust-bob")]
    return " ".join([*replies, world.agent.read("/documents/rules")["text"]])


def test_it_is_kept_and_never_served_until_it_is_lifted(world):
    own = hers(world.agent, "I drink green tea.")
    bobs(world.agent, "Ann Lee drinks oolong tea.")
    bobs(world.agent, "I drink black tea.")
    world.document(text="- Send Ann Lee mint tea.\n- Be kind.\n")
    world.document("notes", "core", subject="cust-ann", text="- Prefers white tea.\n")
    run = start(world.agent)
    paths = [f"/runs/{run['id']}", f"/checkpoints/{checkpoint(world.agent, run)['id']}"]
    teas = {"green", "oolong", "black", "mint", "white", "rooibos"}

    request = answer(world.officer, "restriction", choices=without(own))
    hers(world.agent, "Now rooibos tea.")

    now = served(world)
    assert {tea for tea in teas if f"{tea} tea" in now} == {"black"}
    assert [world.agent.get(path).status_code for path in paths] == [404, 404]
    assert text_of(world, own) == "I drink green tea."
    assert own["id"] in exported(world.officer, answer(world.officer, "access"))
    assert Reread.objects.get().why == "restricted"

    ok(act(world.officer, request, "lift"))

    now = served(world)
    assert {tea for tea in teas if f"{tea} tea" in now} == teas
    assert [world.agent.get(path).status_code for path in paths] == [200, 200]
    refusal(act(world.officer, request, "lift"), 409)


def test_lifting_one_leaves_what_another_covers(world):
    both = bobs(world.agent, "Ann Lee and cust-cy share tea.")
    on_ann, on_cy = (answer(world.officer, "restriction", who) for who in ("cust-ann", "cust-cy"))
    bobs(world.agent, "Friends share tea.", derived_from=[both["id"]])
    ok(act(world.officer, on_ann, "lift"))
    assert found(world.agent, "tea", subject="cust-bob") == []
    ok(act(world.officer, on_cy, "lift"))
    assert len(found(world.agent, "tea", subject="cust-bob")) == 2


def test_an_agent_can_neither_take_it_away_nor_read_back_their_identifiers(world, rules):
    hers(world.agent, "I live in Bath.", kind="fact", key="home")
    fact = hers(world.agent, "I drink green tea.", kind="fact", key="home")
    item = {"namespace": ["notes"], "key": "tea", "value": {"likes": "mint"}}
    ok(world.agent.post("/items", {"subject": "cust-ann", "items": [item]}))
    request = answer(world.officer, "restriction")

    attempts = [
        world.agent.post(f"/records/{fact['id']}/retract", {}),
        world.agent.post(f"/records/{fact['id']}/undo", {}),
        world.agent.post("/items", {"subject": "cust-ann", "items": [item | {"value": None}]}),
    ]
    assert all("is restricted" in refusal(each, 409) for each in attempts)
    assert known_as(world.agent, "cust-ann")["identifiers"] == []

    ok(act(world.officer, request, "lift"))
    assert "green tea" in served(world)
    assert "Ann Lee" in known_as(world.agent, "cust-ann")["identifiers"]
