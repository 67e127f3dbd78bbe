from tests.records.support import OVERRIDE, act, expire, in_days, start, stored, write
from tests.support.world import ok


def test_a_repeated_fact_is_counted(world):
    first = write(world.agent, "Ann likes tea.", kind="fact")
    again = write(world.agent, "ann  likes TEA", kind="fact")
    assert (again["id"], again["repeats"]) == (first["id"], 1)


def test_another_meaning_key_subject_agent_or_workspace_is_no_repeat(world, elsewhere):
    written = [
        write(world.agent, "1.5", key="size"),
        write(world.agent, "1.5", key="width"),
        write(world.agent, "1.5", key="size", subject="bob"),
        write(world.other_agent, "1.5", key="size"),
        write(elsewhere.agent, "1.5", key="size"),
        write(world.agent, "-1.5", key="size"),
        write(world.agent, "15", key="size"),
    ]
    assert [each["repeats"] for each in written] == [0] * len(written)


def test_repeating_raises_no_trust(world):
    write(world.agent, "42", key="size", source="web")
    again = write(world.agent, "42", key="size", source="operator")
    assert stored(world, again)["trust"] == "untrusted"


def test_repeats_do_not_fill_the_quarantine(world):
    assert len({write(world.agent, OVERRIDE, kind="fact")["id"] for _ in range(3)}) == 1


def test_saying_it_again_prolongs_a_fact_but_recalling_it_does_not(world):
    def say(until, **fields):
        fact = write(world.agent, "Ann is away.", kind="fact", expires_at=until, **fields)
        return stored(world, fact)["expires_at"][:4]

    assert say("2900-01-01T00:00:00Z") == "2900"
    assert say("2950-01-01T00:00:00Z") == say(in_days(1)) == "2950"
    assert say("2999-01-01T00:00:00Z", run=start(world.agent)["id"]) == "2950"


def test_what_expired_or_was_taken_back_can_be_said_anew(world):
    expire(first := write(world.agent, "42", key="size"))
    ok(act(world.agent, "retract", second := write(world.agent, "42", key="size")))
    third = write(world.agent, "42", key="size")
    assert len({first["id"], second["id"], third["id"]}) == 3
    assert third["status"] == "live"
