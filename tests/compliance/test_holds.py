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


def test_a_hold_on_a_pasted_id_holds_that_person(world):
    record = hers(world.agent, "Tea.")
    ok(hold(world.officer, "cust-ann "))
    assert execute(world.officer, register(world.officer, "erasure"))["status"] == "held"
    assert text_of(world, record) == "Tea."


def test_a_hold_on_nobody_is_refused(world):
    assert "looks like cust-ann" in refusal(hold(world.officer, "Ann Lee"), 409)
    assert "Nobody has this id" in refusal(hold(world.officer, "cus_7001"), 409)
    assert world.officer.read("/legal-holds")["results"] == []
    assert ok(hold(world.officer, "cus_7001", new_subject=True))["held"]


def test_each_of_two_holds_stands_until_it_is_lifted(world):
    first, second = ok(hold(world.officer)), ok(hold(world.officer, reason="A tax audit."))
    refusal(hold(world.officer, held=False), 409)

    assert ok(hold(world.officer, held=False, hold=second["id"]))["held"]

    request = register(world.officer, "erasure")
    assert execute(world.officer, request)["detail"].endswith("erasure: A court order.")
    assert not ok(hold(world.officer, held=False, hold=first["id"]))["held"]
    assert execute(world.officer, request)["status"] == "completed"
