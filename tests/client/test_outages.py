"""The agent outlives the server. All but the last few tests call a real one, through a proxy."""

import asyncio
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import fields
from datetime import UTC, datetime

import httpx
import pytest
from mnemogate_client import (
    ApiError,
    AsyncClient,
    Client,
    Forbidden,
    MnemogateError,
    NotFound,
    Proposal,
    StillWaiting,
    Unreachable,
    _fallback,
    _outbox,
)
from mnemogate_client.api import ItemChange

from tests.client.proxy import Proxy
from tests.client.support import run_example
from tests.support.installation import CHECKOUT, wait_for

pytestmark = pytest.mark.one_database

RULES = "- Be kind.\n"


class Awaited:
    """An AsyncClient, called from the test's thread while its loop runs on in another."""

    def __init__(self, client, loop):
        self.client, self.loop = client, loop

    def __getattr__(self, name):
        found = getattr(self.client, name)
        return (lambda *a, **k: self.result(found(*a, **k))) if callable(found) else found

    def result(self, work):
        return asyncio.run_coroutine_threadsafe(work, self.loop).result()


@contextmanager
def awaited(*arguments, **options):
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    client = Awaited(AsyncClient(*arguments, **options), loop)
    try:
        yield client
    finally:
        client.aclose()
        left = asyncio.all_tasks(loop)
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
    assert not [each for each in left if each.get_name() == "mnemogate"]


def turn(memory, text):
    async def awaiting():
        async with memory.client.run(text, subject="ann") as run:
            return run, await run.remember(text, source="user")

    if isinstance(memory, Awaited):
        return memory.result(awaiting())
    with memory.run(text, subject="ann") as run:
        return run, run.remember(text, source="user")


def texts(memory, subject="ann"):
    return [each.text for each in memory.list_records(subject=subject)][::-1]


def test_a_bot_goes_through_a_refusal_a_stall_a_503_and_a_restart(installation):
    """A turn that is cut off does no I/O, so a second is ample however busy the machine is."""
    timeout, said, dropped = 10, [], []
    team = installation.start().team()
    agents = [team.agent("blocking"), team.agent("awaiting")]
    for agent in agents:
        team.document(agent, text=RULES)

    def talk():
        for _ in range(3):
            said.append(f"Turn {len(said)}")
            for bot in bots:
                began, at = time.monotonic(), datetime.now(UTC)
                run, written = turn(bot, said[-1])
                assert time.monotonic() - began < timeout / 10
                assert (run.system, run.data, run.is_fallback) == (RULES, "", True)
                assert written.status == "queued"
                times[bot, said[-1]] = at, datetime.now(UTC)

    def until_both_have_met_it():
        def have_met():
            for bot in bots:
                bot.flush(0.02)
            return all(any(each.key.encode() in met for met in proxy.met) for each in agents)

        wait_for(have_met, f"the background to meet {proxy.mode}")

    with ExitStack() as stack:
        proxy, times = stack.enter_context(Proxy(installation.url)), {}
        options = {"timeout": timeout, "fallback": True, "on_dropped": dropped.append}
        bots = [
            stack.enter_context(make(proxy.url, agent.key, **options))
            for make, agent in zip((Client, awaited), agents, strict=True)
        ]
        first = [bot.start_run(subject="ann") for bot in bots]
        proxy.switch("refuse")
        for bot, run in zip(bots, first, strict=True):
            assert bot.report(run.id, 1, source="metric").status == "queued"
        talk()
        for mode in ("stall", "503"):
            proxy.switch(mode)
            until_both_have_met_it()
            talk()
        installation.server.crash()
        proxy.switch("pass")
        talk()
        # The server will store the first record of each, and its answer will be lost.
        proxy.switch("lose", only=b"POST /api/v1/records")
        installation.start_server()
        until_both_have_met_it()
        wait_for(lambda: all(_stored(each) for each in agents), "the first records")
        proxy.switch("pass")

        for bot, agent in zip(bots, agents, strict=True):
            assert bot.flush(60)
            assert [each["text"] for each in _stored(agent)] == said
            for record in bot.list_records(subject="ann"):
                began, ended = times[bot, record.text]
                assert began <= record.occurred_at <= ended
            run, written = turn(bot, "Turn 0")
            assert (run.is_fallback, written.status, "Turn 0" in run.data) == (False, "live", True)
        outcomes = team.reviewers[0].read("/documents/" + first[0].documents[0].id + "/credit")
        assert [each["runs"] for each in outcomes["results"]] == [1]
    assert dropped == []
    assert "mnemogate" not in [each.name for each in threading.enumerate()]


def _stored(agent):
    return agent.post("/records/list", {"subject": "ann"}).json()["results"][::-1]


@pytest.mark.parametrize("make", [Client, awaited])
@pytest.mark.parametrize("mode", ["stall", "drip", "503", "refuse"])
def test_timeout_bounds_the_whole_call(proxy, agent, make, mode):
    """Unbounded, each of these takes more than ten seconds."""
    proxy.switch(mode)
    with make(proxy.url, agent.key, timeout=0.3, retries=9) as memory:
        began = time.monotonic()
        with pytest.raises(ApiError if mode == "503" else Unreachable):
            memory.status()
        assert time.monotonic() - began < 3


def test_waiting_for_a_decision_outlasts_the_clients_timeout():
    proposal = dict.fromkeys(each.name for each in fields(Proposal))
    memory = mocked(lambda _: httpx.Response(200, json=proposal | {"status": "pending"}), timeout=1)
    with pytest.raises(StillWaiting):
        memory.wait("prp_1", timeout=1.2)


def test_rules_outlive_the_agent_and_hold_nothing_of_a_subject(
    server, team, agent, proxy, tmp_path, caplog
):
    team.document(agent, text=RULES)
    team.document(agent, "profile", "core", text="Ann keeps ferrets.\n", subject="cust-ann")
    file = tmp_path / "kept" / "rules"

    def restarted(key=agent.key, **options):
        with Client(proxy.url, key, timeout=0.2, fallback=True, rules_file=file, **options) as new:
            run = new.start_run(subject="bob")
            assert new.is_cut_off
            return run.system

    with Client(server.url, agent.key, timeout=30, fallback=True, rules_file=file) as memory:
        assert "ferrets" in memory.start_run(subject="cust-ann").system
        assert len(memory.approved().documents) == 1
    kept = file.read_text()
    assert (file.stat().st_mode & 0o777, [*file.parent.iterdir()]) == (0o600, [file])
    assert not [each for each in ("ferrets", "cust-ann", agent.key) if each in kept]

    proxy.switch("stall")
    assert restarted() == RULES
    with pytest.raises(Unreachable, match="no recent rules"):
        restarted(rules_max_age=0.1)
    for content, key in [(kept, "mgk_other"), (kept.replace("kind", "rude"), agent.key)]:
        file.write_text(content)
        caplog.clear()
        with pytest.raises(Unreachable, match="no recent rules"):
            restarted(key)
        assert "ignored" in caplog.text


@pytest.mark.parametrize("seen_by", ["start_run", "approved", "documents", "document"])
def test_a_revocation_that_any_call_has_seen_holds_in_an_outage(team, agent, proxy, hardy, seen_by):
    rules = team.document(agent, text=f"{RULES}- Offer pickup points.\n")
    hardy.start_run()
    hardy.approved()
    revocation = {"entry": rules["entries"][-1]["id"], "reason": "They have closed."}
    team.reviewers[0].post(f"/documents/{rules['id']}/revoke", revocation).raise_for_status()
    getattr(hardy, seen_by)(*["rules"] * (seen_by == "document"))
    proxy.switch("refuse")
    run, approved = hardy.start_run(), hardy.approved()
    assert (run.is_fallback, run.system) == (True, RULES)
    assert (approved.is_fallback, [each.text for each in approved.documents]) == (True, [RULES])


def test_a_document_that_was_found_gone_is_not_fallen_back_on(team, agent, proxy, hardy):
    team.document(agent, text=RULES)
    old = team.document(agent, "old", text="- Offer pickup points.\n")
    hardy.start_run()
    retiring = team.person("admin").post(f"/documents/{old['id']}/retire", {"rationale": "Done."})
    team.approve(retiring.json())
    with pytest.raises(NotFound):
        hardy.document("old")
    proxy.switch("refuse")
    assert hardy.start_run().system == RULES


@pytest.mark.parametrize("is_cut_off", [False, True])
def test_a_suspended_agent_stops_and_no_outage_revives_it(
    team, agent, proxy, tmp_path, dropped, is_cut_off
):
    options = {"rules_file": tmp_path / "rules", "on_dropped": dropped.append}
    with Client(proxy.url, agent.key, retries=0, timeout=30, fallback=True, **options) as memory:
        memory.start_run()
        if is_cut_off:
            proxy.switch("refuse")
            turn(memory, "Hello")
        team.reviewers[0].post(f"/agents/{agent.id}/suspend", {"reason": "Odd."}).raise_for_status()
        proxy.switch("pass")
        assert memory.flush() is not is_cut_off
        with pytest.raises(Forbidden, match="suspended"):
            memory.start_run()
        proxy.switch("refuse")
        with pytest.raises(Unreachable, match="no recent rules"):
            memory.start_run()
    assert [(e.reason, e.error.code) for e in dropped] == [("refused", "suspended")] * is_cut_off
    assert not [*tmp_path.iterdir()]


def test_a_write_whose_first_answer_is_lost_arrives_once_and_later_ones_follow(proxy, hardy):
    with hardy.run(subject="ann") as run:
        proxy.switch("lose", only=b"POST /api/v1/records ")
        first = run.remember("One", source="web")
        run.remember("Two", source="user", derived_from=[first.id])
    with pytest.raises(MnemogateError, match="flush"):
        hardy.retract(first.id)
    proxy.switch("pass")
    assert hardy.flush()
    assert texts(hardy) == ["One", "Two"]
    assert hardy.request(f"runs/{run.id}")["ended"]
    hardy.retract(first.id, derived=True)
    assert texts(hardy) == []


def test_a_fallback_run_passes_on_its_subject_and_trust_but_no_outcome(proxy, hardy, dropped):
    hardy.start_run()
    proxy.switch("503")
    with hardy.run(subject="ann") as run:
        for source in ("user", "web", "operator"):
            run.remember(f"From {source}", source=source)
        assert run.report(1, source="test").status == "dropped"
        for unanswerable in (run.recall, run.open_skill):
            with pytest.raises(Unreachable):
                unanswerable("bicycle")
        with pytest.raises(MnemogateError, match="same subject"):
            hardy.remember("His", subject="bob", run=run.id)
    assert hardy.remember("Whose?", run="fallback_1").status == "dropped"
    proxy.switch("pass")
    assert hardy.flush()
    assert [(e.source, e.trust) for e in hardy.list_records(subject="ann")][::-1] == [
        ("user", "reported"),
        ("web", "untrusted"),
        ("operator", "untrusted"),
    ]
    assert [(e.kind, e.reason) for e in dropped] == [("outcome", "no-run"), ("record", "no-run")]


def test_what_waited_does_not_bring_back_someone_erased_meanwhile(server, dropped):
    team = server.team()
    agent, officer = team.agent(), team.person("compliance")
    options = {"timeout": 30, "fallback": True, "on_dropped": dropped.append}
    with Proxy(server.url) as proxy, Client(proxy.url, agent.key, **options) as memory:
        memory.identify("cust-ann", ["ann.quill@example.com"])
        proxy.switch("refuse")
        memory.remember("Keeps ferrets.", subject="cust-ann")
        memory.remember_all([{"text": "And a stoat.", "subject": "cust-ann"}])
        memory.write_items([ItemChange(["n"], "k", {"a": 1})], subject="cust-ann")
        memory.remember("Knows ann.quill@example.com", subject="bob")
        memory.remember("Owns a bicycle.", subject="bob")
        request = officer.post("/subject-requests", {"type": "erasure", "subject": "cust-ann"})
        path = f"/subject-requests/{request.json()['id']}"
        officer.post(f"{path}/execute").raise_for_status()
        wait_for(lambda: officer.read(path)["status"] in ("purging", "completed"), "the erasure")
        proxy.switch("pass")
        assert not memory.flush()
        assert [each.error.code for each in dropped] == ["erased"] * 4
        assert (texts(memory, "cust-ann"), texts(memory, "bob")) == ([], ["Owns a bicycle."])
        assert memory.remember("Is back.", subject="cust-ann").status == "live"


def test_whatever_is_dropped_is_reported_without_its_text(
    proxy, agent, dropped, caplog, monkeypatch
):
    options = {"timeout": 30, "fallback": True, "buffer": 3, "on_dropped": dropped.append}
    with Client(proxy.url, agent.key, **options) as memory:
        proxy.switch("refuse")
        refused = memory.remember("Private 1", subject="ann", importance=7)
        memory.remember("Private 2", derived_from=[refused.id])
        memory.remember("Kept", subject="ann")
        assert memory.remember("Private 3", subject="ann").status == "dropped"
        proxy.switch("pass")
        assert not memory.flush()
        assert texts(memory) == ["Kept"]
        with pytest.raises(ApiError, match="importance"):
            memory.remember("Refused at once", subject="ann", importance=7)
        proxy.switch("refuse")
        with monkeypatch.context() as patch:
            patch.setattr(_outbox, "LONGEST_WAIT", -1)
            memory.remember("Private 4", subject="ann")
            wait_for(lambda: len(dropped) == 4, "it to be too old")
        memory.remember("Private 5", subject="ann")
    assert [(each.body["text"][-1], each.reason) for each in dropped] == [
        ("3", "full"),
        ("1", "refused"),
        ("2", "no-parent"),
        ("4", "too-old"),
        ("5", "closed"),
    ]
    assert caplog.text.count("was dropped") == 5
    assert "Private" not in caplog.text + repr(dropped)


FORKING = """
import os, sys
from mnemogate_client import Client

memory = Client(timeout=30, fallback=True)
memory.remember("Parent's", subject="ann")
print("queued", flush=True)
input()
if os.fork() == 0:
    memory.remember("Child's", subject="ann")
    sys.exit()
os.wait()
memory.flush()
print("sent", flush=True)
input()
memory.remember("Lost", subject="ann")
"""


def test_a_fork_sends_only_its_own_and_an_exit_sends_or_reports(proxy, agent, memory):
    proxy.switch("503", only=b"POST /api/v1/records ")
    environment = {"MNEMOGATE_URL": proxy.url, "MNEMOGATE_KEY": agent.key}
    with subprocess.Popen(
        [sys.executable, "-c", FORKING],
        env=os.environ | environment | {"PYTHONPATH": str(CHECKOUT / "client")},
        text=True,
        **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
    ) as bot:
        assert bot.stdout.readline() == "queued\n"
        proxy.switch("refuse")
        print(file=bot.stdin, flush=True)
        proxy.switch("pass")
        assert bot.stdout.readline() == "sent\n"
        proxy.switch("refuse")
        log = bot.communicate("\n", timeout=60)[1]
    assert sorted(texts(memory)) == ["Child's", "Parent's"]
    assert (log.count("was dropped"), "closed first" in log) == (1, True), log


def test_threads_that_share_a_client_each_keep_their_order(proxy, hardy):
    def write(name):
        for number in range(8):
            hardy.remember(str(number), subject=name)

    hardy.start_run()
    proxy.switch("refuse")
    threads = [threading.Thread(target=write, args=[name]) for name in "abc"]
    for each in threads:
        each.start()
    proxy.switch("pass")
    for each in threads:
        each.join()
    assert hardy.flush()
    assert [texts(hardy, name) for name in "abc"] == [list("01234567")] * 3


def test_the_documented_example(configured, memory, monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    run_example("python", 1)
    assert capsys.readouterr().out == "False live\n"


def mocked(answer, **options):
    http = httpx.Client(transport=httpx.MockTransport(answer))
    return Client("http://gate.test", "mgk_key", http=http, retries=0, **options)


def served(system, *documents, **more):
    listed = [{"id": "d", "name": "n", "kind": kind, "version": n} for kind, n in documents]
    run = {"id": "run_1", "system": system, "data": "", "documents": listed, "records": []}
    return httpx.Response(201, json=run | more)


def problem(status, code, **headers):
    return httpx.Response(status, json={"code": code, "detail": "No."}, headers=headers)


@pytest.mark.parametrize(
    ("answer", "falls_back", "keeps_rules"),
    [
        (problem(500, "server-error"), True, True),
        (problem(503, "unavailable", **{"Retry-After": "5"}), True, True),
        (problem(429, "rate-limited", **{"Retry-After": "5"}), True, True),
        *((httpx.Response(n, text="<h1>"), True, True) for n in (200, 404, 429, 502, 504)),
        (problem(429, "too-many"), False, True),
        (problem(422, "over-budget"), False, True),
        (problem(403, "forbidden"), False, True),
        *((httpx.Response(n, text="<h1>"), False, True) for n in (302, 400, 413)),
        (problem(401, "authentication-failed"), False, False),
        (httpx.Response(403, text="<h1>"), False, False),
    ],
)
def test_only_an_outage_is_fallen_back_on(answer, falls_back, keeps_rules):
    answers = [served(RULES, rules=None), answer]
    with mocked(lambda _: answers.pop(0) if answers else httpx.Response(502), fallback=True) as bot:
        bot.start_run()
        if falls_back:
            assert bot.start_run().is_fallback
        else:
            with pytest.raises(ApiError):
                bot.start_run()
        if keeps_rules:
            assert bot.start_run().system == RULES
        else:
            with pytest.raises(Unreachable):
                bot.start_run()


@pytest.mark.parametrize(
    ("subject", "answer", "kept"),
    [
        (None, served("New.", ("core", 2)), "New."),
        ("ann", served("New.", ("rulebook", 2)), "New."),
        ("ann", served("Old. Hers.", ("rulebook", 1), ("core", 1)), "Old."),
        ("ann", served("New. Hers.", ("rulebook", 2), ("core", 1)), None),
        (None, served("Old. On trial.", ("rulebook", 0)), "Old."),
    ],
)
def test_of_a_server_that_does_not_say_only_what_is_surely_everyones_is_kept(subject, answer, kept):
    answers = [served("Old.", ("rulebook", 1)), answer]
    with mocked(lambda _: answers.pop(0) if answers else httpx.Response(502), fallback=True) as bot:
        bot.start_run()
        bot.start_run(subject=subject)
        if kept:
            assert bot.start_run(subject="bob").system == kept
        else:
            with pytest.raises(Unreachable):
                bot.start_run(subject="bob")


def test_a_write_that_the_server_always_fails_on_does_not_hold_up_the_rest(dropped, monkeypatch):
    def answer(request):
        if request.url.path.endswith("/records"):
            if (text := json.loads(request.content)["text"]) == "Poison":
                return problem(500, "server-error")
            stored.append(text)
        return served(RULES, status="live")

    stored = []
    monkeypatch.setattr(_fallback, "FIRST_PAUSE", 0.001)
    with mocked(answer, fallback=True, on_dropped=dropped.append) as memory:
        memory.remember("Poison")
        memory.remember("Sound")
        wait_for(lambda: stored and dropped, "both")
    assert ([each.reason for each in dropped], stored) == (["failed"], ["Sound"])


def test_timeout_covers_all_of_a_lists_pages():
    def page(request):
        time.sleep(0.05)
        following = int(request.url.params.get("cursor", 0)) + 1
        return httpx.Response(200, json={"results": [], "next": f"/x?cursor={following}"})

    with pytest.raises(Unreachable, match="time was up"):
        mocked(page, timeout=0.2).documents()


def test_a_server_with_short_pages_of_steps_is_asked_for_those():
    def answer(request):
        is_short = json.loads(request.content)["limit"] <= 20
        page = httpx.Response(200, json={"results": [], "next": None})
        return page if is_short else problem(400, "invalid")

    assert mocked(answer).thread_steps(limit=100) == []


@pytest.mark.parametrize(
    "options",
    [
        {"timeout": 0},
        {"timeout": "5"},
        {"timeout": float("nan")},
        {"rules_file": "rules"},
        {"fallback": True, "buffer": -1},
        {"fallback": True, "on_dropped": asyncio.sleep},
    ],
)
def test_a_wrong_option_is_named(options):
    with pytest.raises(MnemogateError, match=[*options][-1]):
        Client("http://gate.test", "mgk_key", **options)
