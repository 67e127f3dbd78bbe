from base64 import b64decode, b64encode

import pytest

from memory.runs.api import threads
from memory.runs.models import Checkpoint, ThreadPart
from tests.compliance import support as rights
from tests.support.world import ok, refusal

pytestmark = pytest.mark.usefixtures("contained")


def save(caller, step, data=b"state", subject="cust-ann", namespace="", **part):
    parts = [{"base64": b64encode(data).decode()} | part]
    place = {"thread": "t", "namespace": namespace, "step": step, "subject": subject}
    return caller.post("/threads/parts", place | {"parts": parts})


def states(caller, subject="cust-ann"):
    steps = ok(caller.post("/threads/search", {"subject": subject}))["results"]
    return [b64decode(step["parts"][""]) for step in steps]


def delete(caller, subject="cust-ann"):
    return caller.post("/threads/delete", {"thread": "t", "subject": subject})


def test_threads_of_one_name_stay_with_their_workspace_agent_and_subject(world, elsewhere):
    ok(save(world.agent, "1", b"hers"))
    for caller, subject in [
        (world.agent, "cust-bob"),
        (world.agent, None),
        (world.other_agent, "cust-ann"),
        (elsewhere.agent, "cust-ann"),
    ]:
        ok(save(caller, "1", b"other", subject))
        assert states(caller, subject) == [b"other"]
        assert ok(delete(caller, subject))["changed"]
    assert states(world.agent) == [b"hers"]
    assert Checkpoint.objects.count() == 1
    refusal(world.admin.post("/threads/search"), 403)


def test_pages_lose_no_step_that_shares_its_id(world):
    for namespace in "abc":
        ok(save(world.agent, "1.5", namespace=namespace))
    seen, path = [], "/threads/search"
    while path:
        page = ok(world.agent.post(path, {"subject": "cust-ann", "limit": 2}))
        seen += [step["namespace"] for step in page["results"]]
        path = page["next"] and page["next"].partition("/api/v1")[2]
    assert seen == ["c", "b", "a"]
    refusal(world.agent.post("/threads/search?cursor=x"), 400)


def test_a_page_ends_with_the_step_that_fills_it(world, monkeypatch):
    monkeypatch.setattr(threads, "PAGE_BYTES", 8)
    for step in "123":
        ok(save(world.agent, step))
    body = {"subject": "cust-ann", "limit": 500}
    first = ok(world.agent.post("/threads/search", body))
    last = ok(world.agent.post(first["next"].partition("/api/v1")[2], body))
    assert [[e["step"] for e in page["results"]] for page in (first, last)] == [["3", "2"], ["1"]]
    assert last["next"] is None


def test_a_thread_is_exported_restricted_and_erased_with_its_subject(world):
    ok(world.agent.post("/subjects", {"subject": "cust-ann", "identifiers": rights.ANN}))
    ok(save(world.agent, "1", b"\x80hers"))
    ok(save(world.agent, "1", b"\x80pending", name="task/0"))
    ok(save(world.agent, "1", b"\x80his", "cust-bob"))
    ok(save(world.agent, "2", b"\x80his, on \xa7Ann Lee\xc0", "cust-bob"))
    files = rights.download(world.officer, rights.answer(world.officer, "access"))
    attached = {data for name, data in files.items() if name.endswith(".bin")}
    assert attached == {b"\x80hers", b"\x80pending"}

    restriction = rights.answer(world.officer, "restriction")
    assert (states(world.agent), states(world.agent, "cust-bob")) == ([], [b"\x80his"])
    assert "restricted" in refusal(save(world.agent, "2"), 409)
    refusal(delete(world.agent), 409)
    refusal(delete(world.agent, "cust-bob"), 409)
    ok(rights.act(world.officer, restriction, "lift"))
    assert states(world.agent) == [b"\x80hers"]

    rights.answer(world.officer, "erasure")
    assert [bytes(each.data) for each in Checkpoint.objects.all()] == [b"\x80his"]
    assert ThreadPart.objects.count() == 1
    assert states(world.agent) == []


def test_a_legal_hold_keeps_a_thread(world):
    ok(save(world.agent, "1"))
    ok(rights.hold(world.officer))
    assert "legal hold" in refusal(delete(world.agent), 409)
    assert states(world.agent) == [b"state"]


def test_its_run_has_a_page(world):
    ok(save(world.agent, "1"))
    url = world.workspace.runs.get().get_absolute_url()
    assert world.reviewer.browser.get(url).status_code == 200
