import hashlib
import json

import pytest

from audit import errors, notes
from governance.compliance import purge
from governance.compliance.rights import erasure
from governance.proposals.models import Reread
from memory.jobs.runner import drain
from memory.workspaces.models import Workspace
from tests.audit.support import faults
from tests.compliance.support import (
    act,
    answer,
    bobs,
    checkpoint,
    download,
    execute,
    hers,
    hold,
    including,
    register,
    start,
    text_of,
    without,
)
from tests.records.support import draft, work
from tests.support.tables import holding
from tests.support.world import add, ok, refusal


def test_her_own_id_leaves_the_register_and_the_signed_receipt(world):
    hers(world.agent, "I like tea.")
    bobs(world.agent, "Ann Lee called.")
    request = answer(world.officer, "erasure")
    files = download(world.officer, request)

    assert request["subject"] is None
    assert not holding("cust-ann")
    assert not any(b"cust-ann" in each or b"Ann Lee" in each for each in files.values())
    receipt = json.loads(files["receipt.json"])
    assert (receipt["deleted"], receipt["redacted"]) == ({"record": 1}, {"record": 1})
    assert receipt["out_of_reach"]
    note, key = files["receipt.note"].decode(), files["verifier-key.txt"].decode()
    assert hashlib.sha256(files["receipt.json"]).hexdigest() in notes.open_note(note, key)
    with pytest.raises(errors.Invalid):
        notes.open_note(note.replace("sha256 ", "sha256 0"), key)


def test_what_was_proposed_on_her_evidence_goes_before_the_reviewers(world, rules):
    cited = {"evidence": [hers(world.agent, "I like tea.")["id"]]}
    world.approve(world.agent.propose("rules", changes=[add("- Offer tea.\n")], **cited))
    waiting = world.agent.propose("new", kind="core", text="Stock tea.", **cited)
    waive = {f["id"]: "Fine." for c in waiting["checks"] for f in c["findings"]}
    ok(world.reviewer.decide(waiting, waive=waive))

    receipt = answer(world.officer, "erasure")["result"]

    assert "- Offer tea." in world.agent.read("/documents/rules")["text"]
    assert Reread.objects.get().why == "derived"
    assert world.reviewer.settled(waiting)["decisions"] == []
    assert receipt["kept"][0]["counts"] == {"approved entry": 1, "proposed entry": 1}
    assert world.reviewer.browser.get(world.url("proposal", waiting["id"])).status_code == 200


def test_checkpoints_go_if_their_run_was_served_or_told_anything_of_her(world):
    clean = checkpoint(world.agent, start(world.agent, "cust-cy"))
    bobs(world.agent, "Ann Lee likes tea.")
    served = checkpoint(world.agent, start(world.agent, "cust-bob", query="tea"))
    told = checkpoint(world.agent, start(world.agent, "cust-cy", query="Who is Ann Lee?"))
    named = checkpoint(world.agent, start(world.agent, "cust-cy"), b'"Hi\\nAnn Lee"')
    answer(world.officer, "erasure")
    states = [world.agent.get(f"/checkpoints/{e['id']}") for e in (clean, served, told, named)]
    assert [each.status_code for each in states] == [200, 404, 404, 404]


def test_names_and_settings_stay_valid(world):
    world.set_policy(controller="Ask Ann Lee")
    value = {"ann lee": "Dear\nAnn Lee", "phone": 2079460958}
    document = world.document("for-ann-lee", "setting", text=json.dumps(value))
    hers(world.agent, "Tea.")

    answer(world.officer, "erasure", choices=including(world.workspace.id))

    after = world.agent.read(f"/documents/{document['id']}")
    assert after["name"].startswith("for-redacted-")
    assert list(json.loads(after["text"]).values()) == ["Dear\n[redacted]", "[redacted]"]
    assert Workspace.objects.get().policy.controller.startswith("Ask redacted-")
    assert faults(world) == ""


def test_it_is_not_completed_while_something_chosen_cannot_be_cut(world):
    ok(world.agent.post("/subjects", {"subject": "cust-ann", "identifiers": ["2027"]}))
    world.set_policy(holidays=["2027-12-25"])
    hers(world.agent, "Tea.")
    request, policy = register(world.officer, "erasure"), world.workspace.id

    stopped = execute(world.officer, request, choices=including(policy))

    assert stopped["status"] == "failed"
    assert policy in stopped["detail"]
    refusal(world.officer.get(f"/subject-requests/{request['id']}/download"), 409)
    done = execute(world.officer, request, choices=without(policy))
    assert (done["status"], done["result"]["deleted"]) == ("completed", {"record": 1})
    assert done["result"]["kept"][0]["why"] == "The officer left them out."


def test_writes_that_cite_what_was_erased_are_refused(world, rules):
    record, run = hers(world.agent, "Tea."), start(world.agent)
    saved = checkpoint(world.agent, run)
    answer(world.officer, "erasure")
    proposal = {"document": "rules", "base_version": 1, "rationale": "She said so."}
    for reply in (
        world.agent.post("/records", draft("Late.", subject=None, run=run["id"])),
        world.agent.post("/records", draft("Late.", subject=None, derived_from=[record["id"]])),
        work(world.agent, run, "outcomes", score=1, source="test"),
        world.agent.post("/runs", {"resume": saved["id"]}),
        world.agent.post("/proposals", proposal | {"text": "Tea.", "evidence": [record["id"]]}),
    ):
        assert reply.status_code in (400, 404)


def test_an_agent_that_keeps_writing_does_not_outrun_it(world, monkeypatch):
    work_off, run = erasure._work_off, start(world.agent, "cust-bob", query="Ann Lee?")
    said = iter(["Ann Lee again."])

    def work_off_while_writing(*arguments):
        found = work_off(*arguments)
        hers(world.agent, "Still talking.")
        ok(work(world.agent, run, "window", messages=[{"content": next(said, "Bye.")}]))
        return found

    monkeypatch.setattr(erasure, "_work_off", work_off_while_writing)
    assert answer(world.officer, "erasure")["result"]["residue"] == []
    assert not holding("Still talking") | holding("Ann Lee")


def test_the_receipt_owns_up_to_a_mention_that_came_before_the_purge(world, monkeypatch):
    late = []
    monkeypatch.setattr(purge, "purge", lambda: late.append(bobs(world.agent, "ANN LEE!")))
    assert answer(world.officer, "erasure")["result"]["written_since"] == [late[0]["id"]]


def test_her_other_requests_can_be_answered_and_her_id_can_be_used_afresh(world):
    waiting = register(world.officer, "access")
    request = answer(world.officer, "erasure")
    assert execute(world.officer, waiting)["status"] == "completed"
    record = hers(world.agent, "Hello again.")
    drain()
    assert text_of(world, record) == "Hello again."
    refusal(world.officer.post(f"/subject-requests/{request['id']}/execute"), 409)


def test_the_officers_notes_on_her_go_too(world):
    earlier, request = register(world.officer, "access"), register(world.officer, "erasure")
    ok(act(world.officer, request, "identity", note="Passport 533401872 seen"))
    ok(act(world.officer, earlier, "refuse", reason="Passport 533401872 had expired."))
    ok(hold(world.officer, reason="Dispute 533401872"))
    ok(hold(world.officer, held=False))
    assert execute(world.officer, request)["identity_checked"]
    assert not holding("533401872")
