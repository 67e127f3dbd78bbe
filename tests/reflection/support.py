from governance.learning.reflection.tasks import find_blocked_drafts
from memory.jobs.runner import drain
from tests.support.world import ok

LATE = "The parcel was late and the customer was given no tracking link."
RULE = "- When a parcel is late, apologise first."


def lived(world, text=LATE, subject="ann", score=0.0, **more):
    """A run with an episode and an outcome."""
    run = ok(world.agent.post("/runs", {"subject": subject}))["id"]
    body = {"kind": "episode", "text": text, "run": run, "source": "user"} | more
    episode = ok(world.agent.post("/records", body))["id"]
    ok(world.agent.post(f"/runs/{run}/outcomes", {"score": score, "source": "test"}))
    return episode


def failures(world, text=LATE):
    return [lived(world, text, subject) for subject in ("ann", "bob")]


def reflect(world):
    started = ok(world.reviewer.post("/agents/support/reflections"))
    drain()
    done = world.reviewer.read(f"/agents/support/reflections/{started['id']}")
    assert done["status"] != "running"
    return done


def revise():
    find_blocked_drafts()
    drain()


def proposal_of(world, reflection):
    (drafted,) = reflection["proposals"]
    path = f"/proposals/{drafted['id']}"
    return world.reviewer.read(path) | world.reviewer.read(f"{path}/diff") | drafted


def change(**fields):
    usual = {
        "kind": "rule",
        "document": "rules",
        "replaces": "",
        "text": RULE,
        "applies_when": "A parcel is late.",
        "how_to_check": "Replay the late parcels.",
        "why": "Late parcels keep failing.",
    }
    return {"change": usual | fields}
