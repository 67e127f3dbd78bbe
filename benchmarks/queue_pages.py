"""the queue and review pages with 100,000 proposals stored / with 100"""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from math import ceil
from urllib.parse import urlsplit

import httpx

from benchmarks.copying import copy_rejected_proposals
from benchmarks.figures import Figure
from benchmarks.harness import Comparison, connect, running_server, take_turns
from tests.support.installation import CHECKOUT, Installation
from tests.support.team import Team

TARGET = 1.5
OPEN, CLOSED, STORED = 40, 60, 100_000

_COUNT_QUERIES = """
import sys
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from memory.workspaces.models import User
client = Client(headers={"Host": "localhost"})
client.force_login(User.objects.get(id=sys.argv[-2]))
client.get(sys.argv[-1])
with CaptureQueriesContext(connection) as queries:
    assert client.get(sys.argv[-1]).status_code == 200
print(len(queries))
"""


class Queue:
    """A workspace with a day's open proposals and some closed ones, and a reviewer's browser."""

    def __init__(self, server: Installation) -> None:
        self.server, team = server, Team(server)
        team.set_policy(second_review_share=0)
        agent, self.reviewer = team.agent(), team.person("reviewer")
        team.document(agent, text="".join(f"- Shelf {n} holds new stock.\n" for n in range(50)))
        made = [
            agent.submit("rules", changes=[{"op": "add", "text": f"- Aisle {n} holds returns."}])
            for n in range(OPEN + CLOSED - 1)
        ]
        for proposal in [*map(agent.settled, made)][OPEN:]:
            self.reviewer.decide(proposal, "reject").raise_for_status()
        self.pages = {
            "the queue": team.url,
            "closed proposals": f"{team.url}?tab=closed",
            "a review page": f"{team.url}proposals/{made[0]['id']}",
        }
        self.browser = server.cleanup.enter_context(httpx.Client(trust_env=False, timeout=60))
        self.reviewer.sign_in(self.browser)

    def fill(self) -> None:
        """Copy the rejected ones, with their changes, checks, findings and decisions."""
        database = connect(self.server)
        database.execute("BEGIN")
        copy_rejected_proposals(database, ceil((STORED - OPEN - CLOSED) / (CLOSED - 1)))
        database.execute("COMMIT")
        if "DATABASE_URL" in self.server.environment:  # as autovacuum soon would
            database.execute("ANALYZE")

    def time(self, page: str) -> float:
        began = time.perf_counter()
        self.browser.get(self.pages[page]).raise_for_status()
        return time.perf_counter() - began

    def queries(self, page: str) -> int:
        address = urlsplit(self.pages[page])._replace(scheme="", netloc="").geturl()
        program = f"import django; django.setup()\n{_COUNT_QUERIES}"
        command = [sys.executable, "-c", program, self.reviewer.id, address]
        return int(subprocess.check_output(command, env=self.server.environment, cwd=CHECKOUT))


def measure(server: Installation) -> Iterator[Comparison | Figure]:
    with running_server() as other:
        few, many = Queue(server), Queue(other)
        many.fill()
        cases = {(q, page): partial(q.time, page) for q in (few, many) for page in few.pages}
        samples = take_turns(cases, rounds=40, warm_up=3)
        for page in few.pages:
            yield Comparison(page, samples[many, page], samples[few, page], TARGET)
            counts = many.queries(page), few.queries(page)
            yield Figure(
                f"{page}: queries", counts[0] - counts[1], "{} / {}".format(*counts), at_most=0
            )
