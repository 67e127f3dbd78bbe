from tests.compliance.support import answer, bobs, execute, hers, hold, redact, register, text_of
from tests.support.world import ok, refusal
from tests.workspaces.support import send


def test_a_hold_stops_erasure_and_says_so_until_it_is_lifted(world):
    record, request = hers(world.agent, "Evidence."), register(world.officer, "erasure")
    ok(hold(world.officer))
    stopped = execute(world.officer, request)
    assert (stopped["status"], text_of(world, record)) == ("held", "Evidence.")
    assert "A court order." in stopped["detail"]

    ok(hold(world.officer, held=False))
    assert execute(world.officer, request)["status"] == "completed"
    assert text_of(world, record) is None


def test_another_subjects_held_data_is_kept_and_the_receipt_says_why(world):
    record = bobs(world.agent, "Ann Lee saw it all.")
    ok(hold(world.officer, "cust-bob"))
    receipt = answer(world.officer, "erasure")["result"]
    assert text_of(world, record) == "Ann Lee saw it all."
    assert "legal hold" in receipt["kept"][0]["why"]
    assert receipt["residue"] == []


def test_a_hold_stops_redaction_and_the_workspaces_deletion(world):
    record = hers(world.agent, "Evidence.")
    ok(hold(world.officer))
    refusal(redact(world.officer, record["id"], "Evidence.", "Evidence"), 409)
    assert send(world.admin, world.url("workspace-delete"), name="acme").status_code == 409


def test_it_needs_a_reason_and_only_a_hold_can_be_lifted(world):
    refusal(hold(world.officer, reason=" "), 400)
    refusal(hold(world.officer, "mistyped", held=False), 409)
    assert world.workspace.subjects.count() == 1
