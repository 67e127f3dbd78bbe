from django.utils import timezone

from tests.records.support import act, facts, found, stored, write
from tests.support.world import ok, refusal


def test_a_new_value_supersedes_the_old(world):
    old = write(world.agent, "Leeds", key="home_city")
    write(world.agent, "42", key="size")
    write(world.agent, "York", key="home_city")
    assert facts(world.agent) == {"home_city": "York", "size": "42"}
    assert facts(world.agent, key="size") == {"size": "42"}
    assert found(world.agent, "Which city is home?") == ["York"]
    assert stored(world, old)["status"] == "superseded"


def test_a_key_belongs_to_one_agent_and_subject(world, elsewhere):
    writers = [(world.agent, "ann"), (world.agent, "bob"), (world.other_agent, "ann")]
    writers.append((elsewhere.agent, "ann"))
    for number, (agent, subject) in enumerate(writers):
        write(agent, f"Town {number}", key="city", subject=subject)
    for number, (agent, subject) in enumerate(writers):
        assert facts(agent, subject=subject) == {"city": f"Town {number}"}
    assert facts(world.agent, subject=None) == facts(world.agent, subject="nobody") == {}


def test_as_of_gives_what_was_live_then(world, elsewhere):
    def step(_=None):
        return timezone.now().isoformat()

    write(elsewhere.agent, "Oslo", key="city")
    write(world.agent, "Rome", key="city", subject="bob")
    moments = [step(), step(write(world.agent, "Leeds", key="city"))]
    moments.append(step(york := write(world.agent, "York", key="city")))
    moments.append(step(restored := ok(act(world.agent, "undo", york))))
    moments.append(step(ok(act(world.agent, "retract", restored))))
    values = [facts(world.viewer, as_of=moment).get("city") for moment in moments]
    assert values == [None, "Leeds", "York", "Leeds", None]


def test_the_past_is_for_people(world):
    write(world.agent, "Leeds", key="city")
    write(world.agent, "Rome", key="city", subject="bob")
    path = f"/records/{write(world.agent, 'York', key='city')['id']}/history"
    history = [(each["text"], each["status"]) for each in world.viewer.read(path)["results"]]
    assert history == [("York", "live"), ("Leeds", "superseded")]
    refusal(world.agent.get(path), 403)
    refusal(world.agent.post("/records/facts", {"as_of": "2020-01-01T00:00:00Z"}), 403)
