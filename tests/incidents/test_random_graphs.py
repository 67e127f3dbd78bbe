"""Random histories against a naive reference, which knows only what the agent sent and got."""

import os
from random import Random

import pytest

from memory.records.models import Record
from tests.incidents.support import SITE, contain, lift, opened, whys
from tests.records.support import OVERRIDE, act, start, write
from tests.support.world import ok

WORDS = ("tent", "stove", "boots", "map")
SEEDS = range(6 * int(os.environ.get("MNEMOGATE_DEPTH", "1")))


class History:
    def __init__(self, world, random):
        self.world, self.random = world, random
        self.sent, self.served = {}, {}
        self.solo = world.new_agent("solo", single_user=True)
        for step in range(45):
            random.choices([self.write, self.run, self.take_back], [7, 2, 1])[0](step)

    def write(self, step):
        random, subject = self.random, self.random.choice(["ann", "bo", None])
        theirs = [key for key, each in self.sent.items() if each["subject"] in (subject, None)]
        runs = [key for key, (whose, _) in self.served.items() if whose == subject]
        fields = {
            "subject": subject,
            "origin": random.choice([f"{SITE}a", f"{SITE}b", *[None] * 6]),
            "derived_from": random.sample(theirs, min(len(theirs), random.choice([0, 0, 1, 2]))),
            "run": random.choice([None, None, *runs[-2:]]),
        }
        fields |= {"key": random.choice("jk")} if random.random() < 0.5 else {}
        year = Random(f"{step} {fields['origin']}").choice([None, 2020, 2021, 2022])
        fields |= {"occurred_at": year and f"{year}-01-01T00:00:00Z"}
        text = f"{OVERRIDE if random.random() < 0.05 else random.choice(WORDS)} {step}"
        self.sent[write(self.solo, text, **fields)["id"]] = fields

    def run(self, step):
        subject = self.random.choice(["ann", "bo"])
        run = start(self.solo, subject=subject, query=self.random.choice(WORDS), budget=150)
        self.served[run["id"]] = subject, set(run["records"])

    def take_back(self, step):
        if self.sent:
            record = {"id": self.random.choice(sorted(self.sent))}
            act(self.solo, self.random.choice(["retract", "undo"]), record)
        for copy in Record.objects.filter(is_restored=True).exclude(id__in=self.sent):
            (original,) = self.world.viewer.read(f"/records/{copy.id}")["derived_from"]
            self.sent[copy.id] = self.sent[original] | {"derived_from": [original], "run": None}

    def reached_from(self, origin, without=frozenset()):
        found, size = set(), -1
        while size < len(found):
            size = len(found)
            found |= {run for run, (_, given) in self.served.items() if given & found} - without
            found |= {
                key
                for key, each in self.sent.items()
                if (each["origin"] or "").startswith(origin)
                or found & {each["run"], *each["derived_from"]}
            } - without
        return found

    def live(self):
        bodies = ({"subject": each} for each in ("ann", "bo"))
        replies = (ok(self.solo.post("/records/list", each))["results"] for each in bodies)
        return {record["id"] for reply in replies for record in reply}


def state():
    return set(Record.objects.values_list("id", "status", "hold", "contained"))


def starts():
    return set(Record.objects.exclude(live_from=None).values_list("id", "live_from"))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_reach_agrees_with_the_reference_and_lifting_undoes_containing(world, seed):
    random = Random(seed)
    history = History(world, random)
    before, began, was_live = state(), starts(), history.live()
    held = []
    for origin in random.sample([SITE, f"{SITE}a", f"{SITE}b"], 3):
        incident = opened(world, origin=origin)
        whole = history.reached_from(origin)
        assert whys(world, incident).keys() == whole
        without = set(random.sample(sorted(whole), min(len(whole), random.choice([0, 2]))))
        contain(world, incident, leaving_out=[{"id": each} for each in without])
        reach = history.reached_from(origin, without)
        assert whys(world, incident).keys() == reach
        held.append((incident, reach))

    random.shuffle(held)
    while held:
        reach, live = set().union(*(each for _, each in held)), history.live()
        assert not live & reach
        assert was_live - reach <= live
        assert all("key" in history.sent[each] for each in live - was_live)
        lift(world, held.pop()[0])
    assert state() == before
    assert starts() >= began
    assert history.live() == was_live
