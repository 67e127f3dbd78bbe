from tests.records.support import start, work
from tests.support.world import ok


def turns(*numbers):
    return [{"turn": number} for number in numbers]


def test_it_rolls_and_gives_back_what_fell_out(world):
    run = start(world.agent)
    assert ok(work(world.agent, run, "window", messages=turns(1, 2), keep=3))["evicted"] == []
    state = ok(work(world.agent, run, "window", messages=turns(3, 4, 5), keep=3))
    assert (state["evicted"], state["window"]) == (turns(1, 2), turns(3, 4, 5))


def test_the_summary_stays_until_it_is_replaced(world):
    run = start(world.agent)
    ok(work(world.agent, run, "window", summary="So far."))
    assert ok(work(world.agent, run, "window", messages=turns(1)))["summary"] == "So far."
    state = ok(work(world.agent, run, "window", summary=""))
    assert (state["summary"], state["window"]) == ("", turns(1))
