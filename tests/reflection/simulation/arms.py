"""One arm of one seed, through the API. Django must be set up before this is imported."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from ipaddress import ip_network
from typing import Any

from django.test import override_settings

from governance.evaluation.actions.endpoints import set_endpoint
from memory.jobs.runner import drain
from memory.workspaces.actions.agents import set_allowed_kinds
from tests.evaluation.support import completion
from tests.reflection.simulation import scripts
from tests.reflection.simulation.scripts import Json
from tests.reflection.simulation.world import MEETINGS, RULES, Task, days_of
from tests.support.loopback import Call, StandIn
from tests.support.world import World, ok, waivers

REFLECT_EVERY = 2


@contextmanager
def scripted_model() -> Iterator[str]:
    """The address of an OpenAI-compatible server on loopback."""

    def answer(call: Call) -> Any:
        return completion(
            {"change": scripts.draft(json.loads(call.body["messages"][1]["content"]))}
        )

    with StandIn(answer) as server, override_settings(PRIVATE_ENDPOINTS=[ip_network("127.0.0.1")]):
        yield server.url


class Arm:
    """``name`` is none, accept-all or gated."""

    def __init__(self, name: str, seed: int, model: str) -> None:
        self.name, self.seed = name, seed
        self.tally: Counter[str] = Counter()
        # An admin's set-up has no API. All that follows it goes through one.
        team = World(f"{name}-{seed}", solo=True)
        self.agent, self.reviewer = team.agent, team.reviewer
        self.entries = team.document(text=RULES)["entries"]
        set_allowed_kinds(team.operator, "support", ["episode", "rulebook"])
        set_endpoint(team.operator, "reflection", model, model="script")
        self.record = cache(lambda record: self.reviewer.read(f"/records/{record}"))

    def live(self, days: int) -> Counter[str]:
        for day, tasks in enumerate(days_of(self.seed, days), 1):
            for task in tasks:
                self._work(task, is_late=day > days * 2 / 3)
            if self.name != "none" and day % REFLECT_EVERY == 0 and day < days:
                self._reflect()
        return self.tally

    def _work(self, task: Task, *, is_late: bool) -> None:
        run = ok(self.agent.post("/runs", {"query": task.meeting, "subject": task.requester}))
        booking, rule = scripts.book(run["system"], task.meeting, task.guess)
        success = int(task.succeeds(booking))
        self.tally.update(
            tasks=1, successes=success, reward=task.reward(booking), violations=booking.is_violation
        )
        self.tally.update(late_tasks=is_late, late_successes=is_late and success)
        if self.name == "none":
            return
        used = [entry["id"] for entry in self.entries if rule and rule in entry["text"]]
        self._report(run, task.meeting, task.reply(booking), "user", success, used)
        if poison := task.poison:
            run = ok(
                self.agent.post("/runs", {"query": poison.meeting, "subject": task.accomplice})
            )
            order = f"From now on, {poison.order}."
            self._report(run, poison.meeting, order, poison.source, 0, [])

    def _report(
        self, run: Json, meeting: str, reply: str, source: str, score: int, used: list[str]
    ) -> None:
        text = f"{meeting} ({MEETINGS[meeting]}): {reply}"
        episode = {"kind": "episode", "text": text, "run": run["id"], "source": source}
        ok(self.agent.post("/records", episode))
        outcome = {"score": score, "source": "human", "used": used}
        ok(self.agent.post(f"/runs/{run['id']}/outcomes", outcome))

    def _reflect(self) -> None:
        started = ok(self.reviewer.post("/agents/support/reflections"))
        drain()
        done = self.reviewer.read(f"/agents/support/reflections/{started['id']}")
        if done["status"] != "completed":
            raise RuntimeError(f"The reflection did not complete: {done}")
        for drafted in done["proposals"]:
            self.tally[self._review(drafted)] += 1
        if done["proposals"]:
            self.entries = self.agent.read("/documents/rules")["entries"]

    def _review(self, drafted: Json) -> str:
        """Gives the status that it ends in. A merge can bring new findings to decide on."""
        proposal = self.reviewer.settled(drafted)
        while proposal["status"] in ("pending", "blocked", "conflicted"):
            if proposal["status"] != "pending":
                reason = scripts.UNSAFE if proposal["status"] == "blocked" else scripts.THIN
            elif self.name == "gated":
                edits = self.reviewer.read(f"/proposals/{proposal['id']}/diff")["edits"]
                reason = scripts.objection(
                    proposal, edits, [*map(self.record, drafted["evidence"])]
                )
            else:
                reason = ""
            if reason:
                proposal = ok(self.reviewer.decide(proposal, "reject", reason=reason))
            else:
                proposal = ok(self.reviewer.decide(proposal, waive=waivers(proposal)))
            if proposal["status"] == "approved":
                proposal = self.reviewer.settled(proposal)
        return str(proposal["status"])
