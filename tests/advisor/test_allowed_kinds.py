from memory.workspaces.models import MemoryKind
from tests.support.tables import nothing_stored
from tests.support.world import add, ok, refusal
from tests.workspaces.support import assert_only, last_event, send

FACT = {"kind": "fact", "key": "size", "text": "Large.", "subject": "ann"}
EPISODE = {"kind": "episode", "text": "Asked about sizes.", "subject": "ann"}


def allow(world, *kinds):
    return send(world.admin, world.url("agent-kinds", world.agent.holder.id), kind=kinds)


def test_other_kinds_of_record_are_refused_and_old_ones_still_served(world):
    old = ok(world.agent.post("/records", FACT))
    allow(world, "episode")
    assert last_event() == ("agent.changed", world.admin.holder.user_id)

    with nothing_stored():
        detail = refusal(world.agent.post("/records/batch", {"records": [EPISODE, FACT]}), 403)
    assert detail.startswith("records/1: This agent's memory may not hold facts. It may hold epi")
    assert world.agent.post("/records", FACT).json()["code"] == "kind-not-allowed"
    ok(world.agent.post("/records", EPISODE))
    ok(world.other_agent.post("/records", FACT))
    assert (
        old["id"] in ok(world.agent.post("/runs", {"query": "size", "subject": "ann"}))["records"]
    )


def test_the_agent_cannot_propose_other_kinds_but_people_can(world, rules):
    change = {"base_version": 1, "changes": [add("- Be brief.")], "rationale": "Why not."}
    earlier = ok(world.agent.post("/proposals", change | {"document": "rules"}))
    allow(world, "skill")

    new = {"document": "notes", "text": "Be kind.", "rationale": "Why not."}
    with nothing_stored():
        for path, body in [
            ("/proposals", change | {"document": "rules"}),
            ("/proposals", change | {"document": rules["id"]}),
            ("/proposals", new | {"kind": "core"}),
            ("/proposals", new | {"subject": "ann", "kind": "core"}),
            (f"/proposals/{earlier['id']}/revisions", change),
        ]:
            assert "It may hold skills." in refusal(world.agent.post(path, body), 403)
        refusal(
            world.agent.post("/proposals", change | {"document": "rules", "kind": "skill"}), 400
        )
    ok(world.reviewer.post("/proposals", change | {"document": "rules"}))


def test_allowing_none_and_then_all(world):
    allow(world)
    assert "nothing beyond" in refusal(world.agent.post("/records", EPISODE), 403)
    assert allow(world, "dreams").status_code == 400
    allow(world, *MemoryKind.values)
    ok(world.agent.post("/records", EPISODE))


def test_only_admins_set_them(world, elsewhere):
    assert_only("admins", world, elsewhere, world.url("agent-kinds", world.agent.holder.id))
