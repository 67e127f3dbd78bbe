"""No rollback, late job, cached reply or restored backup brings back what was erased.

tests/processes/test_erasure.py has the same with real processes, files and backups.
"""

import pytest

from governance.compliance.after_restore import reapply_ledger
from governance.proposals.actions import run_checks
from governance.proposals.checks import run_verifier
from memory.jobs.runner import drain
from tests.audit.support import faults
from tests.compliance.conftest import ann  # noqa: F401
from tests.compliance.support import act, answer, bobs, hers, lost_in_a_restore, register, start
from tests.records.support import draft
from tests.support.tables import holding
from tests.support.world import add, edited, ok


def test_a_rollback(world):
    rules = world.document(text="- Ann Lee pays late.\n- Be kind.\n")
    world.approve(edited(world.agent, rules, "Ann Lee", "- Some pay late."))
    rollback = {"version": 1, "rationale": "It was better."}
    waiting = ok(world.reviewer.post("/documents/rules/rollback", rollback))
    answer(world.officer, "erasure")
    assert world.approve(waiting)["status"] == "applied"
    assert world.agent.read("/documents/rules")["text"] == "- [redacted] pays late.\n- Be kind.\n"
    assert (holding("Ann Lee"), faults(world)) == (set(), "")


@pytest.mark.parametrize("subject", [None, "cust-ann"], ids=["a mention", "her own block"])
def test_a_check_that_read_the_text_before_the_erasure(world, monkeypatch, subject):
    verify, request = run_checks._verify, register(world.officer, "erasure")

    def verify_slowly(proposal, waiting):
        monkeypatch.setattr(run_checks, "_verify", verify)
        results = verify(proposal, waiting)
        ok(act(world.officer, request, "execute"))
        drain()
        return [run_verifier.Result(each.status, "It names Ann Lee.") for each in results]

    monkeypatch.setattr(run_checks, "_verify", verify_slowly)
    body = {"document": "new", "kind": "core", "text": "Ann Lee is away.", "rationale": "News."}
    ok(world.agent.post("/proposals", body | {"subject": subject}))
    drain()
    assert not holding("Ann Lee")


def test_a_request_that_is_sent_again(world, rules):
    run, messages = start(world.agent)["id"], [{"content": "My oolong."}, {"content": "Bye."}]
    proposal = {"document": "rules", "base_version": 1, "rationale": "Ann Lee asked."}
    sent = {
        "/subjects": {"subject": "cust-ann", "identifiers": ["Ann Lee"]},
        "/records": draft("I like oolong.", subject="cust-ann"),
        "/runs": {"subject": "cust-ann", "query": "oolong"},
        f"/runs/{run}/window": {"messages": messages, "keep": 1},
        "/proposals": proposal | {"changes": [add("- Greet Ann Lee.\n")]},
    }

    def send_all():
        return " ".join(
            world.agent.post(path, body, headers={"Idempotency-Key": path}).text
            for path, body in sent.items()
        )

    assert "My oolong." in send_all()
    answer(world.officer, "erasure")
    again = send_all()
    for words in ("oolong", "Ann Lee", "cust-ann"):
        assert words not in again
        assert not holding(words)


def test_a_restored_backup(world):
    hers(world.agent, "I like oolong.")
    bobs(world.agent, "Ann Lee called.")
    world.document(text="- Ann Lee pays late.\n")
    with lost_in_a_restore():
        answer(world.officer, "erasure")
    assert holding("oolong")
    reapply_ledger()
    assert not holding("oolong") | holding("Ann Lee") | holding("cust-ann")
    assert faults(world) == ""
