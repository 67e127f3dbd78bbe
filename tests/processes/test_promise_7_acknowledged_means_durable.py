"""The database is the truth. The broker carries ids only, and losing it loses nothing."""

import base64
import json

import psycopg
import pytest
import redis

from mnemogate.runtime.workers import THREADS
from tests.processes.holding import Hold
from tests.processes.relay import relay_to_redis
from tests.support.installation import DATABASE_URL, ON_SERVICES, REDIS_URL, wait_for
from tests.support.world import RULES, add, ok

RESUME_SECONDS = 30


def submit_some(agent, count):
    return [agent.submit(f"rules-{n}", kind="rulebook", text=RULES) for n in range(count)]


def assert_all_get_checked(agent, proposals):
    wait_for(lambda: agent.read("/status")["jobs_waiting"] == 0, "the jobs", RESUME_SECONDS)
    for proposal in proposals:
        now = agent.read(f"/proposals/{proposal['id']}")
        assert now["status"] == "pending"
        assert not {check["status"] for check in now["checks"]} & {"pending", "errored"}


def test_promise_7_kill_9_loses_no_waiting_or_running_job_and_no_approval(installation):
    hold = Hold(installation)
    team = installation.start().team()
    agent = team.agent()
    team.document(agent, text=RULES)
    first, second = (agent.propose("rules", changes=[add(f"- Rule {n}.\n")]) for n in "AB")
    team.approve(first)
    hold.begin()
    proposals = submit_some(agent, THREADS + 2)
    hold.wait_for_a_job()
    # The document has moved on, so this approval waits for checks, behind the held jobs.
    assert ok(team.reviewers[0].decide(second))["status"] == "approved"

    installation.server.crash()
    installation.worker.crash()
    wait_for(lambda: not installation.answers(), "the server's child to let go of the port")
    if ON_SERVICES:
        installation.empty_broker()
    hold.end()
    installation.start()

    assert_all_get_checked(agent, proposals)
    text = agent.read("/documents/rules")["text"]
    assert (text.count("Rule A"), text.count("Rule B")) == (1, 1)


def test_promise_7_the_broker_carries_ids_only_and_may_be_emptied(services, installation):
    installation.start_server()
    agent = installation.team().agent()
    proposals = submit_some(agent, 3)
    with redis.Redis.from_url(REDIS_URL) as broker:
        messages = broker.lrange(installation.name, 0, -1)
    assert len(messages) >= len(proposals)
    for message in messages:
        [job_id], keywords, _ = json.loads(base64.b64decode(json.loads(message)["body"]))
        assert job_id.startswith("job_")
        assert not keywords

    installation.empty_broker()
    installation.start_worker()
    assert_all_get_checked(agent, proposals)


@pytest.fixture
def relay(services):
    with relay_to_redis() as running:
        yield running


def test_promise_7_proposals_are_taken_while_redis_is_down(relay, installation):
    installation.environment["REDIS_URL"] = relay.url
    team = installation.start().team()
    agent = team.agent()
    team.document(agent, text=RULES)

    relay.is_cut = True
    proposals = submit_some(agent, 3)
    assert agent.read("/status")["jobs_waiting"] >= len(proposals)
    assert agent.read("/documents/rules")["text"] == RULES
    wait_for(lambda: "broker" in installation.worker.output, "the worker to notice")

    relay.is_cut = False
    assert_all_get_checked(agent, proposals)


def test_promise_7_work_goes_on_after_postgresql_drops_every_connection(services, installation):
    agent = installation.start().team().agent()
    assert_all_get_checked(agent, submit_some(agent, 2 * THREADS))
    with psycopg.connect(DATABASE_URL) as connection:
        connection.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s",
            [installation.name],
        )
    wait_for(installation.answers, "the server to connect again")
    assert_all_get_checked(agent, [agent.submit("later", kind="rulebook", text=RULES)])
