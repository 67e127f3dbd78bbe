from base64 import b64encode

from memory import limits
from tests.records.support import start, stored, work, write
from tests.support.world import edited, ok, refusal

BLOB = b64encode(bytes(range(256))).decode()


def test_blobs_come_back_unchanged_and_in_order(world):
    run = start(world.agent)
    ids = [ok(work(world.agent, run, "checkpoints", base64=BLOB))["id"] for _ in range(5)]
    listed = world.agent.read(f"/runs/{run['id']}/checkpoints")["results"]
    assert [each["id"] for each in listed] == ids
    assert world.agent.read(f"/checkpoints/{ids[0]}")["base64"] == BLOB
    refusal(world.admin.get(f"/checkpoints/{ids[0]}"), 404)


def test_a_resumed_run_has_the_subject_state_and_trust_but_todays_documents(world, rules):
    run = start(world.agent)
    ok(work(world.agent, run, "scratchpad", values={"step": 2}))
    ok(work(world.agent, run, "window", messages=[{"text": "Hi."}], summary="So far."))
    write(world.agent, "A web page.", source="web", run=run["id"])
    checkpoint = ok(work(world.agent, run, "checkpoints", base64=BLOB))["id"]
    world.approve(edited(world.agent, rules, "Refund", "- Refund up to $60."))

    resumed = start(world.agent, subject=None, resume=checkpoint, query="tent")
    assert (resumed["resumed"], resumed["records"]) == (checkpoint, [])
    assert "$60" in resumed["system"]
    states = [world.agent.read(f"/runs/{each['id']}/state") for each in (run, resumed)]
    assert states[0] == states[1]
    record = stored(world, write(world.agent, "So.", subject=None, run=resumed["id"]))
    assert (record["subject"], record["trust"]) == ("ann", "untrusted")


def test_an_ended_run_resumes_without_its_scratchpad(world):
    run = start(world.agent)
    ok(work(world.agent, run, "scratchpad", values={"step": 2}))
    checkpoint = ok(work(world.agent, run, "checkpoints", base64=BLOB))["id"]
    ok(work(world.agent, run, "end"))
    resumed = start(world.agent, resume=checkpoint)
    assert world.agent.read(f"/runs/{resumed['id']}/state")["scratchpad"] == {}


def test_a_blob_past_the_limit(world):
    blob = b64encode(bytes(limits.CHECKPOINT_BYTES + 1)).decode()
    refusal(work(world.agent, start(world.agent), "checkpoints", base64=blob), 413)
