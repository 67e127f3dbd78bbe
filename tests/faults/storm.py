"""One run: set the clients to work, strike, wait for rest, and see what is left."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from random import Random
from threading import Event
from typing import TypeVar

from tests.faults import aftermath
from tests.faults.clients import SUBJECTS_AT_ONCE, Agent, Client, Office, Officer, Reviewer
from tests.faults.journal import Journal
from tests.faults.sites import Site
from tests.support.installation import wait_for
from tests.support.team import Team

Role = TypeVar("Role", bound=Client)

#: Longer than the longest pause that a failing job is given.
PATIENCE_SECONDS = 400
#: Up to this many writes must be acknowledged between two faults. With none, they overlap.
MOST_WRITES_BETWEEN = 8


class Storm:
    """The seed fixes the faults and their order. How they fall among the requests is chance."""

    def __init__(self, site: Site, seed: int) -> None:
        self.site, self.seed = site, seed
        self.journal, self.stopping = Journal(), Event()
        self.struck: Counter[str] = Counter()
        #: How many faults struck just after a worker had taken a job.
        self.struck_at_work = 0
        self.writes_amid_faults = 0
        self.seconds = self.seconds_to_rest = 0.0
        self.clients: list[Client] = []
        self.working: list[Future[None]] = []
        self.teams = [Team(site), Team(site)]
        # These agents propose far more than real ones, and are not to be paused for it.
        self.teams[0].set_policy(pause_factor=0)
        # Drift soon makes every proposal high risk, which takes two people and rules out bulk.
        self.teams[1].set_policy(pause_factor=0, drift_threshold=1)
        for team in self.teams:
            self._staff(team)
        site.close_console()
        self._rehearse()

    def run(self, faults: int) -> aftermath.Aftermath:
        with ThreadPoolExecutor(len(self.clients)) as threads:
            self.working = [threads.submit(client.work) for client in self.clients]
            try:
                self._strike(faults)
                self._let_clients_work(self.site.is_up)
                self._let_writes_through(MOST_WRITES_BETWEEN)
            finally:
                self.stopping.set()
        for each in self.working:
            each.result()
        left = self._rest()
        objected = [x for team in self.teams for x in aftermath.objections(self.site, team.slug)]
        return aftermath.survey(self.site, left, objected)

    def _staff(self, team: Team) -> None:
        office = Office(self.site, self.journal, self.stopping)
        officer = Officer(office, team.person("compliance"), self._next_seed())
        self.clients.append(officer)
        for _ in range(SUBJECTS_AT_ONCE):
            officer.welcome()
        for name in ("support", "sales"):
            agent = team.agent(name)
            self.journal.rulebooks[agent.id] = rules = team.document(agent, text="- Be kind.\n")
            office.documents.append(rules["id"])
            self.clients.append(Agent(office, agent, self._next_seed()))
        for reviewer in team.reviewers:
            self.clients.append(Reviewer(office, reviewer, self._next_seed()))

    def _rehearse(self) -> None:
        """Each action once, so that however short a run is, every check has something to check."""
        agent, reviewer = self._all(Agent)[-1], self._all(Reviewer)[-1]
        for action, habits in {
            "approve in bulk": (agent.propose, reviewer.approve_several),
            "revise": (agent.propose, agent.revise),
            "reject": (agent.propose, reviewer.reject),
            "approve": (agent.propose, reviewer.approve),
            "revoke": (agent.propose, reviewer.approve, reviewer.revoke),
            "erase": (agent.remember, agent.run, self._all(Officer)[-1].erase),
        }.items():
            self._repeat_until(action, habits)

    def _repeat_until(self, action: str, habits: Sequence[Callable[[], None]]) -> None:
        def is_done() -> bool:
            for habit in habits:
                habit()
            return bool(self.journal.acknowledged(action))

        wait_for(is_done, f"the first {action}", PATIENCE_SECONDS, every=0.3)

    def _all(self, role: type[Role]) -> list[Role]:
        return [each for each in self.clients if isinstance(each, role)]

    def _next_seed(self) -> str:
        return f"{self.seed} {len(self.clients)}"

    def _strike(self, count: int) -> None:
        random, began, writes = Random(self.seed), time.monotonic(), self.journal.writes
        for name in islice(self._schedule(), count):
            fault, _ = self.site.faults[name]
            with fault(random, self.journal):
                self._let_writes_through(random.randint(0, MOST_WRITES_BETWEEN))
                self.struck_at_work += self._aim()
                self.writes_amid_faults = self.journal.writes - writes
            self.struck[name] += 1
        self.seconds = time.monotonic() - began

    def _schedule(self) -> Iterator[str]:
        """Each kind once, so that a short run has them all, and then by their shares."""
        faults, random = self.site.faults, Random(self.seed)
        yield from random.sample(list(faults), len(faults))
        deck = [name for name, (_, share) in faults.items() for _ in range(share)]
        while True:
            yield from random.sample(deck, len(deck))

    def _let_writes_through(self, count: int) -> None:
        goal = self.journal.writes + count
        self._let_clients_work(lambda: self.journal.writes >= goal)

    def _let_clients_work(self, is_enough: Callable[[], bool]) -> None:
        def probe() -> bool:
            self.site.is_up()
            for each in self.working:
                if each.done():
                    each.result()
            return is_enough()

        wait_for(probe, "work to get through", PATIENCE_SECONDS)

    def _aim(self) -> bool:
        """Jobs are short, so a fault that did not wait for one would seldom meet one."""
        before = self.site.claimed_jobs()
        with suppress(TimeoutError):
            return bool(wait_for(lambda: self.site.claimed_jobs() - before, "a job", 0.4, 0.02))
        return False

    def _rest(self) -> list[str]:
        """Officers watch their erasures, and nobody runs a thing again. Gives what is stuck."""
        began = time.monotonic()
        officers = self._all(Officer)
        while True:
            self.site.is_up()
            for officer in officers:
                officer.follow_up()
            left = aftermath.unfinished(self.site)
            self.seconds_to_rest = time.monotonic() - began
            is_calm = not left and not any(each.under_way for each in officers)
            if is_calm or self.seconds_to_rest > PATIENCE_SECONDS:
                break
            time.sleep(0.5)
        for agent in self._all(Agent):
            wait_for(agent.read_rules, "a last read", PATIENCE_SECONDS)
        return left
