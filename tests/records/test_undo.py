from tests.records.support import OVERRIDE, act, expire, facts, found, write
from tests.support.world import ok, refusal


def cities(caller, *names, **fields):
    return [write(caller, name, key="city", **fields) for name in names]


def test_each_undo_goes_one_value_further_back(world):
    *_, live = cities(world.agent, "Leeds", "York", "Hull")
    for expected in ("York", "Leeds"):
        live = ok(act(world.agent, "undo", live))
        assert found(world.agent, "city") == [expected]
    refusal(act(world.agent, "undo", live), 409)
    assert facts(world.agent) == {"city": "Leeds"}


def test_a_chain_survives_new_values_between_undos(world):
    ok(act(world.agent, "undo", cities(world.agent, "Leeds", "York", "Hull")[-1]))
    (live,) = cities(world.agent, "Bath")
    for expected in ("York", "Leeds"):
        live = ok(act(world.reviewer, "undo", live))
        assert facts(world.agent) == {"city": expected}


def test_a_key_that_had_no_value_gets_no_older_one(world):
    ok(act(world.agent, "retract", cities(world.agent, "Leeds", "York")[-1]))
    refusal(act(world.agent, "undo", *cities(world.agent, "Hull")), 409)


def test_an_expired_value_is_not_restored(world):
    old, new = cities(world.agent, "Leeds", "York")
    expire(old)
    refusal(act(world.agent, "undo", new), 409)
    assert facts(world.agent) == {"city": "York"}


def test_a_value_that_was_never_released_is_not_restored(world):
    ok(act(world.agent, "undo", cities(world.agent, "Leeds", OVERRIDE, "York")[-1]))
    assert facts(world.agent) == {"city": "Leeds"}


def test_an_agent_cannot_restore_what_a_person_struck_out(world):
    york = ok(act(world.reviewer, "undo", cities(world.agent, "Leeds", "York", "Leeds")[-1]))
    refusal(act(world.agent, "undo", york), 403)
    ok(act(world.reviewer, "undo", york))


def test_only_a_single_user_agent_undoes_a_fact_with_no_subject(world):
    solo = world.new_agent("diary", single_user=True)
    ok(act(solo, "undo", cities(solo, "Leeds", "York", subject=None)[-1]))
    *_, live = cities(world.reviewer, "Leeds", "York", subject=None, agent=world.agent.holder.name)
    refusal(act(world.agent, "undo", live), 403)


def test_only_a_live_keyed_fact_is_undone_and_not_by_a_viewer(world):
    old, new = cities(world.agent, "Leeds", "York")
    refusal(act(world.agent, "undo", old), 409)
    refusal(act(world.agent, "undo", write(world.agent, "Hello.")), 409)
    refusal(act(world.viewer, "undo", new), 403)
