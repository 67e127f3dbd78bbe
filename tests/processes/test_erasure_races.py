"""Writes for a subject, sent while that subject is being erased."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count, takewhile
from threading import Event

import psycopg
import pytest

from tests.compliance.support import act, current, register
from tests.records.support import draft, facts
from tests.support.installation import wait_for
from tests.support.world import ok

pytestmark = pytest.mark.services

ROUNDS = 6


def record(agent, subject, n):
    yield agent.post("/records", draft(f"Note {n}.", subject=subject))


def batch(agent, subject, n):
    drafts = [draft(f"Tea {n}.", subject=each, key="drink") for each in ("bystander", subject)]
    yield agent.post("/records/batch", {"records": drafts[:: 1 if n % 2 else -1]})


def run(agent, subject, n):
    yield (started := agent.post("/runs", {"subject": subject, "query": "note"}))
    if started.is_success:
        path = f"/runs/{started.json()['id']}"
        yield agent.post(f"{path}/window", {"messages": [{"content": f"Hello {n}."}]})
        yield agent.post(f"{path}/checkpoints", {"base64": "AP8="})
        yield agent.post(f"{path}/outcomes", {"score": 1, "source": "test"})


def item(agent, subject, n):
    items = [{"namespace": ["a"], "key": f"k{n % 5}", "value": {"n": n}}]
    yield agent.post("/items", {"subject": subject, "items": items})


WRITES = (record, batch, run, item)


def keep_sending(write, agent, subject, stop):
    rounds = takewhile(lambda _: not stop.is_set(), count())
    replies = (reply for n in rounds for reply in write(agent, subject, n))
    return {(e.url.path, e.text) for e in replies if e.status_code not in (200, 201, 404, 409)}


def erase_amid_writes(agent, officer, subject):
    """Gives the replies that are neither a success nor a fitting refusal."""
    request, stop = register(officer, "erasure", subject), Event()
    with ThreadPoolExecutor(len(WRITES)) as pool:
        writers = [pool.submit(keep_sending, each, agent, subject, stop) for each in WRITES]
        try:
            wait_for(lambda: facts(agent, subject=subject), "the first writes")
            ok(act(officer, request, "execute"))
            wait_for(lambda: current(officer, request)["status"] != "running", "the erasure")
        finally:
            stop.set()
    assert current(officer, request)["status"] in ("purging", "completed")
    return set().union(*(each.result() for each in writers))


def test_each_is_erased_refused_or_a_new_subjects(server):
    team = server.team()
    agent, officer = team.agent(), team.person("compliance")
    surprises, erased = set(), []
    for subject in (f"cust-{n}-racing" for n in range(ROUNDS)):
        erased.append(ok(agent.post("/subjects", {"subject": subject}))["id"])
        surprises |= erase_amid_writes(agent, officer, subject)

    assert not surprises
    with psycopg.connect(server.environment["DATABASE_URL"]) as database:
        for table in ("records_scope", "runs_run"):
            query = f"SELECT id FROM {table} WHERE subject_id = ANY(%s)"
            assert database.execute(query, [erased]).fetchall() == []
    assert "deadlock" not in server.server.output + server.worker.output
