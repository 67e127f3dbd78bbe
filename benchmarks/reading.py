"""reading a document / a bare token-authenticated DRF read with two queries"""

from collections.abc import Iterator
from functools import partial

from benchmarks import rulebooks
from benchmarks.harness import Comparison, Wire, take_turns
from tests.support.installation import Installation
from tests.support.team import Team

TARGET = 2


def measure(server: Installation) -> Iterator[Comparison]:
    team = Team(server)
    agent = team.agent()
    documents = rulebooks.publish(agent)
    wires = {"an agent": Wire(agent), "a person": Wire(team.person("reviewer"))}
    cases = {
        f"{size // 1000} KB, by {who}": partial(wire.time, f"/api/v1/documents/{document['name']}")
        for size, document in documents.items()
        for who, wire in wires.items()
    }
    bare = partial(wires["an agent"].time, "/bare")
    samples = take_turns(cases | {"bare": bare}, rounds=500, warm_up=50)
    for name in cases:
        yield Comparison(name, samples[name], samples["bare"], TARGET)
