"""The ledger, replayed on a database that has gone back in time."""

import pytest

from governance.compliance.after_restore import reapply_ledger
from memory.workspaces.actions import agents, keys, members, workspaces
from memory.workspaces.models import Workspace
from tests.audit.support import faults
from tests.compliance.support import (
    act,
    answer,
    bobs,
    current,
    download,
    execute,
    hers,
    hold,
    identifiers,
    including,
    known_as,
    lost_in_a_restore,
    redact,
    register,
    text_of,
    without,
)
from tests.records.support import found
from tests.support.tables import holding
from tests.support.world import edited, entry_with, ok
from tests.workspaces.support import status_with


@pytest.fixture(autouse=True)
def _officer_is_in_the_backup(world):
    assert world.officer


def test_an_erasure_by_identifiers_that_the_backup_never_knew(world, tmp_path):
    own, kept = hers(world.agent, "Tea."), bobs(world.agent, "Ann Lee is my dentist.")
    mention = bobs(world.agent, "JÜRGEN  Voß is @jvoss, not jvoss, on 030 901820.")
    later = ["Jürgen Voss", "@jvoss", "+49 30 901820"]
    with lost_in_a_restore():
        ok(world.agent.post("/subjects", {"subject": "cust-ann", "identifiers": later}))
        request = answer(world.officer, "erasure", choices=without(kept))

    assert reapply_ledger() == 1

    assert [text_of(world, each) for each in (own, kept, mention)] == [
        None,
        "Ann Lee is my dentist.",
        "[redacted] is [redacted], not jvoss, on [redacted].",
    ]
    assert current(world.officer, request)["status"] == "completed"
    assert reapply_ledger() == 0
    written = (tmp_path / "ledger" / "ledger.jsonl").read_text().lower()
    assert not any(word in written for word in ("cust-ann", "ann lee", "jvoss", "901820"))


@pytest.mark.parametrize("is_used", [False, True])
def test_a_guessed_name_reaches_no_further_than_it_did(world, is_used):
    known_as(world.agent, "cust-m", "Mark Wielgosz")
    known_as(world.agent, "cust-l", "Lucy Wielgosz")
    chosen = bobs(world.agent, "Lucy Wielgosz left a mark on Mark, Mr Wielgosz said.")
    other = bobs(world.agent, "Ask Wielgosz.")
    assert text_of(world, other) == "Ask Wielgosz."
    with lost_in_a_restore():
        request = register(world.officer, "erasure", "cust-m")
        used = [identifiers(world.officer, request)["Wielgosz"]] if is_used else []
        execute(world.officer, request, choices=including(chosen, *used))
        erased = [text_of(world, each) for each in (chosen, other)]
    assert erased[0] == "Lucy Wielgosz left a mark on [redacted], Mr [redacted] said."

    assert reapply_ledger() == 1
    assert [text_of(world, each) for each in (chosen, other)] == erased


def test_a_list_of_names_is_not_read_backwards_and_the_receipt_tells_of_the_restore(world):
    names = bobs(world.agent, "Ivy Lee, Ann Lee and Tom came. Filed as Lee, Ann.")
    with lost_in_a_restore():
        request = answer(world.officer, "erasure")
        assert not current(world.officer, request)["result"]["after_restore"]
    reapply_ledger()
    assert text_of(world, names) == "Ivy Lee, [redacted] and Tom came. Filed as [redacted]."
    assert b"this erasure was done again" in download(world.officer, request)["receipt.html"]


def test_what_a_later_hold_kept_is_kept_again(world, django_capture_on_commit_callbacks):
    record = bobs(world.agent, "Ann Lee saw it.")
    with lost_in_a_restore():
        with django_capture_on_commit_callbacks(execute=True):
            ok(hold(world.officer, "cust-bob"))
        answer(world.officer, "erasure")
    reapply_ledger()
    assert text_of(world, record) == "Ann Lee saw it."


def test_redactions_even_of_a_revision_that_is_newer_than_the_backup(world):
    rules, record = world.document(text="- Use zebra7.\n"), hers(world.agent, "ab, ab, okapi9")
    with lost_in_a_restore():
        world.approve(edited(world.agent, rules, "zebra7", text := "- Always use zebra7."))
        ok(redact(world.officer, entry_with(rules, "zebra7"), text, "zebra7"))
        ok(redact(world.officer, record["id"], "ab, ab, okapi9", "okapi9"))
        ok(redact(world.officer, record["id"], "ab, ab", "ab"))
    assert reapply_ledger() == 3
    assert not holding("zebra7")
    assert text_of(world, record) == "[redacted], ab, [redacted]"
    assert (reapply_ledger(), faults(world)) == (0, "")


def test_a_restriction_and_its_lifting(world, django_capture_on_commit_callbacks):
    bobs(world.agent, "Ann Lee likes tea.")
    with lost_in_a_restore():
        request = answer(world.officer, "restriction")
    reapply_ledger()
    assert not found(world.agent, "tea", subject="cust-bob")
    with lost_in_a_restore(), django_capture_on_commit_callbacks(execute=True):
        ok(act(world.officer, request, "lift"))
    reapply_ledger()
    assert found(world.agent, "tea", subject="cust-bob")


def test_a_rectification_loses_the_wrong_text_and_is_opened_again(world):
    record = hers(world.agent, "Lives in Leeds.")
    corrections = {record["id"]: "Lives in York."}
    with lost_in_a_restore():
        request = answer(world.officer, "rectification", corrections=corrections)
    assert (reapply_ledger(), reapply_ledger()) == (1, 0)
    assert not holding("Leeds")
    assert "Correct them again" in current(world.officer, request)["detail"]
    execute(world.officer, request, corrections=corrections)
    assert (reapply_ledger(), text_of(world, record)) == (0, "Lives in York.")


def test_revocations_anonymising_and_a_deleted_workspace(world, rules, elsewhere):
    revocation = {"entry": entry_with(rules, "Refund"), "reason": "Too much."}
    with lost_in_a_restore():
        ok(world.reviewer.post("/documents/rules/revoke", revocation))
        keys.revoke_key(world.operator, world.agent.holder.keys.get().id)
        members.anonymise(world.operator, "reviewer-acme")
        workspaces.delete_workspace(elsewhere.operator)
    assert (reapply_ledger(), reapply_ledger()) == (4, 0)
    assert "Refund" not in world.officer.read("/documents/rules")["text"]
    assert status_with(world.agent.key) == 401
    assert not holding("reviewer-acme")
    assert Workspace.objects.get() == world.workspace


def test_lost_roles_and_suspensions_stay_lost(world):
    leaver, demoted = world.person("leaver", "admin"), world.person("demoted", "admin", "viewer")
    assert world.admin
    assert world.agent
    with lost_in_a_restore():
        members.remove_member(world.operator, leaver.actor.id)
        members.set_roles(world.operator, demoted.actor.id, ["viewer", "compliance"])
        agents.suspend(world.operator, "support", "Its key leaked.")

    assert reapply_ledger() == 3
    assert [each.get("/status").status_code for each in (leaver, world.agent)] == [401, 403]
    assert demoted.actor.roles == {"viewer"}
    assert reapply_ledger() == 0


def test_what_was_given_back_before_the_backup_is_kept(world):
    person, operator = world.reviewer.actor.id, world.operator
    members.set_roles(operator, person, ["viewer"])
    members.set_roles(operator, person, ["reviewer"])
    agents.suspend(operator, world.agent.holder.id, "A false alarm.")
    agents.resume(operator, "support")
    assert reapply_ledger() == 0
