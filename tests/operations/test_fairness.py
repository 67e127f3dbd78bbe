"""By the order of events, never by how long they take."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from django.http import HttpResponse

from memory import limits
from memory.jobs import fairness
from memory.jobs.models import Job
from memory.jobs.queue import enqueue
from memory.jobs.registry import JOB_TYPES, JobType
from memory.jobs.tasks import run_job
from mnemogate.runtime import admission
from tests.support.installation import wait_for
from tests.support.world import ok

STUCK = ("/stuck", "/test", "/try")


def messages():
    return list(Job.objects.order_by("held_until").values_list("id", flat=True))


def test_a_quiet_agents_job_passes_the_backlogs_of_noisy_ones(db, monkeypatch):
    ran = []
    monkeypatch.setitem(JOB_TYPES, "work", JobType(ran.append, None))
    for agent in ["noisy"] * 200 + ["loud"] * 20 + ["quiet"]:
        enqueue("work", agent, workspace="one", agent=agent)
    for job_id in messages():
        run_job(job_id)
    assert ran.index("quiet") <= 3
    assert len(ran) == 221


def test_checks_take_turns_by_agent(world):
    def submit(agent, number):
        body = {"document": f"d{number}", "kind": "core", "text": "Be calm.", "rationale": "Why."}
        return f"/proposals/{ok(agent.post('/proposals', body))['id']}"

    noisy = [submit(world.agent, number) for number in range(6)]
    quiet = submit(world.other_agent, 0)
    for job_id in messages()[: Job.objects.filter(lane=world.other_agent.holder.id).count()]:
        run_job(job_id)
    assert world.other_agent.read(quiet)["status"] == "pending"
    assert [world.agent.read(each)["status"] for each in noisy[1:]] == ["checking"] * 5


def test_the_next_place_for_a_long_job_is_kept_for_whoever_had_none():
    room = fairness.RoomForLongJobs()

    def is_admitted(lane):
        try:
            with room.place(lane):
                return True
        except fairness.NoRoom:
            return False

    with room.place("noisy"):
        with room.place("noisy"):
            assert not is_admitted("quiet")
        assert [*map(is_admitted, ["noisy", "quiet", "noisy"])] == [False, True, True]


class Web:
    """An application in which agents' requests stay until they are let go."""

    def __init__(self, callers):
        self.inside, self.go, self.callers = [], threading.Event(), callers
        self.lanes = admission.Admission(self.application)

    def application(self, environ, start_response):
        if "mgk_" in environ["HTTP_AUTHORIZATION"] or environ["PATH_INFO"].endswith(STUCK):
            self.inside.append(environ["HTTP_AUTHORIZATION"])
            self.go.wait()
        start_response("200 OK", [])
        return HttpResponse()

    def send(self, key, path="/api/v1/records"):
        def call():
            answer = []
            environ = {"HTTP_AUTHORIZATION": f"Bearer {key}", "REQUEST_METHOD": "POST"}
            self.lanes(environ | {"PATH_INFO": path}, lambda *given: answer.extend(given))
            return int(answer[0][:3]), dict(answer[1])

        return self.callers.submit(call)

    def await_inside(self, count):
        wait_for(lambda: len(self.inside) == count, f"{count} requests to be at work", 20)


@pytest.fixture
def web(transactional_db):
    with ThreadPoolExecutor(100) as callers:
        web = Web(callers)
        yield web
        web.go.set()


def test_agents_cannot_fill_the_threads_and_their_requests_wait(web):
    sent = [web.send("mgk_noisy") for _ in range(20)]
    web.await_inside(admission.THREADS_FOR_A_KEY)
    sent += [web.send(f"mgk_{number}") for number in range(20)]
    web.await_inside(admission.THREADS_FOR_AGENTS)
    assert web.send("mgt_reviewer").result(20)[0] == 200
    assert web.inside.count("Bearer mgk_noisy") == admission.THREADS_FOR_A_KEY
    web.go.set()
    assert {each.result()[0] for each in sent} == {200}


def test_a_hanging_service_holds_only_its_own_threads(web):
    for _ in range(admission.THREADS):
        web.send("mgt_admin", "/api/v1/channels/one/test")
        web.send("mgt_admin", "/w/acme/endpoints/judge/try")
    web.await_inside(2 * admission.THREADS_FOR_A_SERVICE)
    assert web.send("mgt_admin").result(20)[0] == 200


def test_an_emergency_is_answered_when_every_other_thread_is_stuck(web):
    for key in ("mgt_ann", "mgt_bob", "mgt_cy") * 5:
        web.send(key, "/api/v1/stuck")
    web.await_inside(admission.THREADS)
    for path in [
        "/api/v1/documents/rules/revoke",
        "/api/v1/agents/support/suspend",
        "/api/v1/incidents",
        "/api/v1/incidents/one/contain",
        "/api/v1/records/one/retract",
        "/api/v1/keys/one/revoke",
        "/w/acme/agents/one/suspend",
        "/w/acme/incidents/one/act",
        "/w/acme/records/one/curate",
    ]:
        assert web.send("mgt_ann", path).result(20)[0] == 200


def test_a_key_queues_for_the_workspaces_lock_with_one_proposal_at_a_time(web):
    for _ in range(10):
        web.send("mgk_noisy", "/api/v1/proposals")
    web.await_inside(1)
    web.send("mgk_other", "/api/v1/proposals")
    web.await_inside(2)
    assert web.inside == ["Bearer mgk_noisy", "Bearer mgk_other"]


def test_past_its_open_requests_a_key_is_told_to_come_back(web, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_REQUESTS", 3)
    for _ in range(3):
        web.send("mgk_noisy")
    web.await_inside(3)
    status, headers = web.send("mgk_noisy").result(20)
    assert (status, headers["Retry-After"]) == (429, "1")


def test_the_real_server_answers_others_while_an_agents_uploads_hang(server):
    team = server.team()
    noisy, reviewer, other = team.agent("noisy"), team.person("reviewer"), team.agent("other")
    url = urlsplit(server.url)
    head = (
        f"POST /api/v1/subjects HTTP/1.1\r\nHost: {url.netloc}\r\nContent-Length: 15\r\n"
        f"Content-Type: application/json\r\nAuthorization: Bearer {noisy.key}\r\n\r\n"
    )
    with ExitStack() as stack:
        hanging = [
            stack.enter_context(socket.create_connection((url.hostname, url.port), 60))
            for _ in range(3 * admission.THREADS)
        ]
        for each in hanging:
            each.sendall(head.encode())
        for caller in (reviewer, other) * 3:
            assert caller.read("/proposals")["results"] == []
        for each in hanging:
            each.sendall(b'{"subject":"a"}')
        assert {each.recv(10) for each in hanging} == {b"HTTP/1.1 2"}
