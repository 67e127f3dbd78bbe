"""Promise 3, for records: only live memory is served, by any route or cache."""

import pytest

from tests.records.support import (
    OVERRIDE,
    act,
    draft,
    everything_served,
    expire,
    found,
    relation,
    start,
    write,
    write_all,
)
from tests.support.world import add, ok, refusal

MARKED = [draft("Tent in zanzibar", key="tent", thread="a"), relation("tent", "in", "zanzibar")]


@pytest.mark.parametrize("fate", ["retracted", "expired", "superseded", "undone"])
def test_only_live_memory_is_served_from_a_warm_index_or_an_earlier_run(world, fate):
    write_all(world.agent, draft("Leeds", key="tent"), draft("Where is the tent?", thread="a"))
    records = write_all(world.agent, *MARKED[: 2 if fate in ("retracted", "expired") else 1])
    run = start(world.agent, query="tent")
    assert "zanzibar" in run["data"]
    for record in records:
        if fate == "expired":
            expire(record)
        elif fate == "superseded":
            write(world.agent, "York", key="tent")
        else:
            ok(act(world.reviewer, "undo" if fate == "undone" else "retract", record))
        refusal(world.agent.get(f"/records/{record['id']}"), 404)
    assert "zanzibar" not in everything_served(world.agent, "tent")
    assert "zanzibar" not in world.agent.get(f"/runs/{run['id']}").text


def test_only_live_memory_is_served_and_what_is_held_sways_no_search(world):
    write_all(world.agent, draft("Where is the tent?", thread="a"))
    held = write_all(world.agent, *(each | {"metadata": {"a": OVERRIDE}} for each in MARKED))
    assert "zanzibar" not in str(held) + everything_served(world.agent, "tent")
    assert found(world.agent, "zanzibar") == []


def test_only_live_memory_is_served_to_a_run_and_never_proposed_text(world, rules):
    world.agent.propose("rules", changes=[add("- zanzibar")])
    world.agent.propose("profile", kind="core", subject="ann", text="zanzibar")
    assert "zanzibar" not in everything_served(world.agent, "tent")
