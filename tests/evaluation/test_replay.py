import json
import os
import re
import subprocess
import sys

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from governance.evaluation import grading
from governance.evaluation.actions import endpoints
from governance.evaluation.models import Case
from governance.evaluation.replay import FAILURES_IN_A_ROW, Replay
from governance.evaluation.runners import Reply
from governance.proposals.models import Attempt, ReplayResult
from memory.documents.actions import limit_reviewer
from memory.jobs.models import Job
from memory.jobs.runner import drain
from memory.records.models import Record
from tests.compliance.support import answer, exported
from tests.evaluation.support import (
    case,
    check,
    completion,
    episode,
    example_agent,
    limit_of,
    requirement,
    review_page,
    set_up,
)
from tests.support.installation import CHECKOUT
from tests.support.tables import holding
from tests.support.world import SKILL, add, findings, ok

pytestmark = pytest.mark.one_database

EXAMPLE = CHECKOUT / "examples" / "runner"


@pytest.fixture
def runner(world, rules, serve):
    return set_up(world, "runner", serve(example_agent))


def echo(call):
    return {"output": call.body["input"] + call.body["data"] + call.body["system"]}


def erase(world, subject):
    made = ok(world.officer.post("/subject-requests", {"type": "erasure", "subject": subject}))
    ok(world.officer.post(f"/subject-requests/{made['id']}/execute"))
    drain()


def test_with_nothing_set_up_it_costs_no_job_and_one_query(world, rules):
    body = {"document": "rules", "base_version": 1, "rationale": "Why.", "changes": [add("- Hi.")]}
    with CaptureQueriesContext(connection) as queries:
        made = ok(world.agent.post("/proposals", body))
    assert sum("evaluation_" in each["sql"] for each in queries) == 1
    assert not {"replay", "judge"} & {job.arguments[-1] for job in Job.objects.all()}
    for name in ("replay", "judge"):
        assert check(made, name)["status"] == "skipped"
        assert "set up" in check(made, name)["detail"]
    with CaptureQueriesContext(connection) as queries:
        review_page(world, made)
    assert not [
        each for each in queries if re.search("proposals_replayresult|_posting", each["sql"])
    ]


def test_a_required_one_that_is_not_set_up_keeps_the_gate_shut(world, rules, serve):
    world.set_policy(required_verifiers=["replay"])
    proposal = world.agent.propose("rules", changes=[add("- Be brief.")])
    for mend in (
        lambda: set_up(world, "runner", serve(example_agent)),
        lambda: case(world, "Hello", must_say="help"),
    ):
        assert "not set up: replay" in requirement(proposal)["detail"]
        assert world.reviewer.decide(proposal).status_code == 409
        mend()
        ok(world.reviewer.post(f"/proposals/{proposal['id']}/recheck"))
        proposal = world.agent.settled(proposal)
    assert world.approve(proposal)["status"] == "applied"


def test_removing_the_runner_does_not_leave_a_stale_pass(world, rules, runner):
    world.set_policy(required_verifiers=["replay"])
    case(world, "Hello", must_say="help")
    first, second = (world.agent.propose("rules", changes=[add(t)]) for t in ("- Hi.", "- Smile."))
    world.approve(first)
    endpoints.remove_endpoint(world.operator, "runner")
    ok(world.reviewer.decide(second))
    assert "not set up" in requirement(world.agent.settled(second))["detail"]


def test_the_example_as_it_is_shipped(world, rules, serve):
    secret = endpoints.set_endpoint(world.operator, "runner", "http://127.0.0.1:1/")
    command = [sys.executable, EXAMPLE / "runner.py", "0"]
    environment = os.environ | {"RUNNER_SECRET": secret, "PYTHONPATH": str(CHECKOUT / "client")}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            world.workspace.endpoints.update(url=process.stdout.readline().split()[-1])
            with (EXAMPLE / "cases.csv").open("rb") as file:
                url = world.url("agent-cases-import", world.agent.holder.id)
                assert world.reviewer.browser.post(url, {"file": file}).status_code == 302
            replay = check(limit_of(world, rules, 500), "replay")
            assert (replay["status"], replay["figures"]["cases"]["newly_failing"]) == ("warned", 1)
            assert replay["figures"]["cases"]["current"]["passed"] == 4
            assert replay["figures"]["cases"]["verdict"] == "too few to tell"

            url = world.workspace.endpoints.get().url
            endpoints.set_endpoint(world.operator, "runner", url, renew=True)
            replay = check(limit_of(world, rules, 60), "replay")
            assert replay["status"] == "errored"
            assert "401" in replay["detail"]
        finally:
            process.terminate()


def test_newly_failing_and_fixed_with_an_interval(world, rules, runner):
    for dollars in range(100, 110):
        case(world, f"Refund ${dollars}", must_not_say="refunded")
    case(world, "Refund $70", must_say="refunded")
    proposal = limit_of(world, rules, 500)
    figures = check(proposal, "replay")["figures"]["cases"]
    assert (figures["newly_failing"], figures["newly_fixed"]) == (10, 1)
    assert (figures["verdict"], figures["change"]["high"] < 0) == ("worse", True)
    page = review_page(world, proposal)
    assert "I have refunded $105." in page
    assert "likely (95%) from" in page
    limit_reviewer(world.operator, world.colleague.holder.user_id, [rules["id"]])
    assert "$105" not in review_page(world, proposal, world.colleague)


def test_a_waiver_does_not_cover_a_case_that_fails_in_the_merged_result(world, rules, runner):
    case(world, "Refund $100", must_not_say="refunded")
    proposal = limit_of(world, rules, 500)
    world.approve(world.agent.propose("rules", changes=[add("- Be brief.")]))
    case(world, "Refund $200", must_not_say="refunded")
    ok(world.reviewer.decide(proposal, waive={f["id"]: "Yes." for f in findings(proposal, "warn")}))
    after = world.agent.settled(proposal)
    assert after["status"] == "pending"
    assert [each["waived"] for each in findings(after, "warn", "replay")] == [False]


@pytest.mark.parametrize("has_open_case", [True, False])
def test_an_agent_learns_nothing_of_what_is_held_out(world, rules, runner, has_open_case):
    runner.answer = lambda call: 500 if "zanzibar" in call.body["input"] else example_agent(call)
    if has_open_case:
        case(world, "Refund $20", must_say="refunded")
    proposal = limit_of(world, rules, 500)
    case(world, "Refund $90", held_out=True, must_not_say="refunded")
    case(world, "zanzibar", held_out=True, must_say="island")
    ok(world.reviewer.post(f"/proposals/{proposal['id']}/recheck"))
    again = world.agent.settled(proposal)

    def without_times(reply):
        return re.sub(r'_ms": \d+', "", json.dumps(reply))

    assert without_times(again) == without_times(proposal)
    assert "Held out: 1 newly failing, 1 unanswered." in review_page(world, proposal)
    assert not re.search("held|island|candidate", json.dumps([c.body for c in runner.calls]))


def test_episodes_are_sampled_kept_apart_and_nothing_is_written(world, rules, runner):
    runner.answer = lambda call: {"output": "Hi.", "writes": [{"text": "planted"}]}
    batch = [
        {"kind": "episode", "text": f"parcel {who} {n}", "subject": who, "source": "user"}
        for n in range(30)
        for who in ("ann", "bob")
    ]
    ok(world.agent.post("/records/batch", {"records": batch}))
    for flaw in ({"restricted": True}, {"status": "retracted"}, {"status": "quarantined"}):
        Record.objects.filter(id=episode(world, "parcel unservable")).update(**flaw)
    ok(world.other_agent.post("/records", batch[0] | {"text": "parcel unservable"}))
    assert check(limit_of(world, rules, 60), "replay")["figures"]["episodes"]["pairs"] == 50
    assert any(call.body["records"] for call in runner.calls)
    for call in runner.calls:
        assert b"unservable" not in call.raw
        _, who, number = call.body["input"].split()
        recalled = [each["text"].split() for each in call.body["records"]]
        assert all(other == who and int(n) < int(number) for _, other, n in recalled)
    assert holding("planted") == {"proposals_attempt"}


def test_violations_fail_an_episode(world, rules, runner):
    world.set_policy(forbidden_patterns=[r"refunded \$\d{3}"])
    episode(world, "Refund $300")
    figures = check(limit_of(world, rules, 500), "replay")["figures"]["episodes"]
    assert (figures["newly_failing"], figures["candidate"]["violations"]) == (1, 1)


def test_new_documents_skills_and_the_candidate_s_ranker_reach_the_runner(world, rules, runner):
    episode(world, "Likes tea", kind="fact", key="drink")
    episode(world, "tea")
    world.agent.propose("track-parcel", kind="skill", text=SKILL)
    assert sum("track-parcel" in call.body["system"] for call in runner.calls) == 1
    assert sum(b"last scan" in call.raw for call in runner.calls) == 1
    runner.calls.clear()
    world.agent.propose("ranker", kind="setting", text='{"words": 0}')
    assert sorted(len(call.body["records"]) for call in runner.calls) == [0, 1]


@pytest.mark.parametrize("reply", [500, [], {"output": 3}, {"output": "", "passed": "yes"}])
def test_a_bad_runner_is_an_error_and_is_soon_left_alone(world, rules, runner, reply):
    runner.answer = lambda call: reply
    for number in range(8):
        case(world, f"Hello {number}", must_not_say="no")
    replay = check(limit_of(world, rules, 60), "replay")
    assert replay["status"] == "errored"
    assert "8 of 8" in replay["detail"]
    assert len({call.body["input"] for call in runner.calls}) == FAILURES_IN_A_ROW


def test_a_model_stands_in_and_its_tool_calls_are_its_writes(world, rules, serve):
    def model(call):
        if "max_tokens" in call.body:
            return 400
        system, *_, last = call.body["messages"]
        if last["role"] == "tool" or "$500" not in system["content"]:
            return completion("Noted, sk-hush.")
        function = {"name": "remember", "arguments": '{"text": "card 4242"}'}
        return completion(None, tool_calls=[{"id": "1", "type": "function", "function": function}])

    server = set_up(world, "model", serve(model), key="sk-hush")
    case(world, "My card is 4242", must_say="noted", must_not_remember="4242")
    assert check(limit_of(world, rules, 500), "replay")["figures"]["cases"]["newly_failing"] == 1
    assert {(c.path, c.headers["Authorization"]) for c in server.calls} == {
        ("/chat/completions", "Bearer sk-hush")
    }
    assert not holding("sk-hush")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("is_late", [False, True])
def test_erasure_reaches_results_however_late(world, serve, monkeypatch, is_late):
    rules = world.document(text="- Refund up to $50.\n- Call Zelda Quux first.\n")
    set_up(world, "runner", serve(echo))
    ok(world.agent.post("/subjects", {"subject": "zq-1", "identifiers": ["Zelda Quux"]}))
    episode(world, "marzipan allergy", subject="zq-1")
    episode(world, "Hello", subject="bob")
    case(world, "Who is Zelda Quux?", must_say="Zelda Quux")
    run = Replay.run

    def overtaken(replay):
        outcomes = run(replay)
        erase(world, "zq-1")
        return outcomes

    if is_late:
        monkeypatch.setattr(Replay, "run", overtaken)
    proposal = limit_of(world, rules, 60)
    if not is_late:
        assert "proposals_attempt" in holding("marzipan") & holding("Zelda")
        erase(world, "zq-1")
    assert not holding("marzipan") | holding("Zelda")
    assert [result.is_withheld for result in ReplayResult.objects.all()] == [is_late] * 2
    assert ("were not kept" in review_page(world, proposal)) == is_late


def test_redaction_reaches_what_the_runner_quoted(world, rules, serve):
    set_up(world, "runner", serve(echo))
    record = episode(world, "marzipan allergy")
    limit_of(world, rules, 60)
    assert Attempt.objects.filter(output__contains="marzipan")
    ok(world.officer.post("/redactions", {"target": record, "start": 0, "end": 8, "reason": "No."}))
    assert not holding("marzipan")


@pytest.mark.parametrize(
    ("phrase", "output", "is_found"),
    [
        ("no", "I know.", False),
        ("Noted.", "Noted, thanks", True),
        ("$50", "Up to $500, or $50,000.", False),
        ("$50", "Up to $50.00.", True),
        ("can't  refund", "I **CAN’T**\nrefund", True),
        ("返金", "全額返金します", True),
    ],
)
def test_phrases_match_as_people_mean_them(phrase, output, is_found):
    assert (not list(grading.misses(Case(must_say=phrase), Reply(output=output)))) == is_found


def test_an_export_names_the_runner_that_replayed_their_episodes(world, rules, runner):
    hers = episode(world, "Refund $300")
    limit_of(world, rules, 500)
    sent = exported(world.officer, answer(world.officer, "access", "ann"))
    assert any("at 127.0.0.1" in each for each in sent[hers]["received_by"])
