from tests.records.support import start, work, write
from tests.support.world import ok, refusal


def test_the_named_agent_resumes_with_its_own_memory(world, rules):
    write(world.agent, "Known to support.")
    run, sales, third = start(world.agent), world.other_agent, world.new_agent("third")
    ok(work(world.agent, run, "window", summary="Wants a tent."))
    checkpoint = ok(work(world.agent, run, "checkpoints", base64="aGk="))["id"]
    refusal(sales.post("/runs", {"resume": checkpoint}), 404)

    ok(work(world.agent, run, "handover", agent="sales"))
    assert sales.read(f"/runs/{run['id']}/checkpoints")["results"][0]["id"] == checkpoint
    assert sales.read(f"/checkpoints/{checkpoint}")["base64"] == "aGk="
    resumed = start(sales, resume=checkpoint)
    assert (resumed["system"], resumed["data"]) == ("", "")
    assert sales.read(f"/runs/{resumed['id']}/state")["summary"] == "Wants a tent."
    refusal(sales.get(f"/runs/{run['id']}"), 404)
    refusal(work(sales, run, "handover", agent="third"), 404)
    refusal(sales.post("/runs", {"resume": checkpoint, "subject": "bob"}), 400)
    refusal(third.post("/runs", {"resume": checkpoint}), 404)


def test_not_to_another_workspace(world, elsewhere):
    elsewhere.new_agent("stranger")
    refusal(work(world.agent, start(world.agent), "handover", agent="stranger"), 404)
