from django.utils import timezone

from memory.jobs.registry import ROUTINES
from memory.runs.actions.working_state import IDLE_FOR
from memory.runs.models import Run
from tests.records.support import start, work
from tests.support import tables
from tests.support.world import ok, refusal
from tests.text.samples import TOKEN


def test_keys_are_set_and_removed(world):
    run = start(world.agent)
    ok(work(world.agent, run, "scratchpad", values={"a": 1, "b": [2]}))
    ok(work(world.agent, run, "scratchpad", values={"a": None, "c": {"d": False}}))
    state = world.agent.read(f"/runs/{run['id']}/state")
    assert state["scratchpad"] == {"b": [2], "c": {"d": False}}
    refusal(work(world.admin, run, "scratchpad", values={}), 403)


def test_it_is_discarded_when_the_run_ends(world):
    run = start(world.agent)
    ok(work(world.agent, run, "scratchpad", values={"plan": "zanzibar"}))
    assert ok(work(world.agent, run, "end"))["ended"]
    assert not tables.holding("zanzibar")
    refusal(work(world.agent, run, "scratchpad", values={"a": 1}), 409)


def test_an_abandoned_run_is_ended(world):
    idle, busy = start(world.agent), start(world.agent)
    ok(work(world.agent, idle, "scratchpad", values={"plan": "zanzibar"}))
    Run.objects.filter(id=idle["id"]).update(active_at=timezone.now() - IDLE_FOR)
    ROUTINES["runs.end_idle"].run()
    assert not tables.holding("zanzibar")
    assert not world.agent.read(f"/runs/{busy['id']}")["ended"]


def test_credentials_are_masked_in_all_working_state(world):
    run = start(world.agent, query=TOKEN)
    ok(work(world.agent, run, "scratchpad", values={TOKEN: TOKEN}))
    ok(work(world.agent, run, "window", messages=[{"text": TOKEN}], summary=TOKEN))
    ok(work(world.agent, run, "checkpoints", base64="", label=TOKEN))
    assert not tables.holding(TOKEN)
