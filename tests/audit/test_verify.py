import shutil
from dataclasses import replace

import pytest
from django.core.management import CommandError
from django.db import transaction
from django.utils import timezone

from audit import sealer
from audit.models import HashBlock, Log
from governance.proposals.actions.lock_revoke import set_lock
from memory.documents import actions, erase_versions
from memory.documents.digests import entry_digest
from memory.documents.models import Document, Entry, EntryRevision, Version
from memory.documents.snapshots import snapshot
from memory.workspaces.actions.workspaces import delete_workspace
from memory.workspaces.locking import locked
from memory.workspaces.models import Workspace
from tests.audit.support import add_events, audit, events, faults, sql
from tests.support.audit_guards import unguarded
from tests.support.world import SKILL, edited, entry_with, ok


@pytest.fixture
def document(world, rules):
    """A document with some history, which has just passed."""
    world.approve(edited(world.agent, rules, "Refund", "- Refund up to $60.\n"))
    set_lock(world.operator, rules["id"], entry_with(rules, "Never"), lock=True)
    revocation = {"entry": entry_with(rules, "Greet"), "reason": "Wrong."}
    ok(world.reviewer.post(f"/documents/{rules['id']}/revoke", revocation))
    actions.set_baseline(world.reviewer.actor, rules["id"], 2)
    assert not faults(world)
    return Document.objects.get(id=rules["id"])


def swap(world):
    for old, new in ((1, 999), (2, 1), (999, 2)):
        events(world).filter(leaf=old).update(leaf=new)


def insert(world):
    events(world).create(workspace=world.workspace.id, name="test.noted", leaf=500)


@pytest.mark.parametrize(
    ("tamper", "found"),
    [
        (lambda world: events(world).filter(leaf=2).update(actor="x"), "Event 2 has been altered"),
        (lambda world: events(world).filter(leaf=2).update(data=[0.5]), "Event 2 has been altered"),
        (lambda world: events(world).filter(leaf=2).update(id=-1), "Event 2 has been altered"),
        (lambda world: events(world).filter(leaf=2).delete(), "Event 2 has been removed"),
        (lambda world: events(world).filter(leaf__gt=2).delete(), "Event 3 has been removed"),
        (swap, "Event 1 has been altered, or another has been put in its place"),
        (insert, "never signed"),
        (lambda world: HashBlock.objects.update(hashes=bytes(1792)), "not those that were signed"),
        (lambda world: HashBlock.objects.all().delete(), "missing"),
        (lambda world: Log.objects.update(checkpoint="x"), "does not hold"),
        (lambda world: Log.objects.all().delete(), "truncated"),
    ],
)
def test_a_changed_log(world, tamper, found):
    add_events(world.workspace.id, 6)
    assert not faults(world)
    with unguarded():
        tamper(world)
    assert found in faults(world)


def test_a_log_rolled_back_whole_is_found_and_never_signed_again(world):
    sealer.seal(world.workspace.id)
    log, block = Log.objects.get(), HashBlock.objects.get()
    add_events(world.workspace.id, 3)
    assert not faults(world)
    with unguarded():
        events(world).filter(leaf__gt=0).delete()
    log.save()
    block.save()
    add_events(world.workspace.id, 5)
    assert "truncated: it has 1 events in epoch 1, but 4 were signed" in faults(world)
    assert Log.objects.get().checkpoint == log.checkpoint


def test_lost_outside_checkpoints(world, settings):
    assert not faults(world)
    shutil.rmtree(settings.DATA_FOLDER / "checkpoints" / world.workspace.id)
    assert "missing from the data folder" in faults(world)


def live_entry(document):
    return next(each for each in snapshot(document).entries if "Refund" in each.body)


def change_text(document):
    sql(
        "UPDATE documents_entryrevision SET body = 'x' WHERE id = %s", live_entry(document).revision
    )


def change_text_and_digest(document):
    entry = replace(live_entry(document), body="- Refund anything.")
    row = EntryRevision.objects.get(id=entry.revision)
    row.body, row.digest = entry.body, entry_digest(row.digest_key, entry)
    row.save()


def change_layout(change):
    def tamper(document):
        version = document.versions.get(number=document.version)
        Version.objects.filter(id=version.id).update(layout=change(version.layout))

    return tamper


def change_row(**columns):
    return lambda document: Document.objects.filter(id=document.id).update(**columns)


def insert_document(document):
    document.workspace.documents.create(name="planted", kind="rulebook", version=1)


def test_every_direct_edit_of_a_document_is_found(world, document):
    other = world.other_agent.holder
    edits = [
        (change_text, "The text of entry"),
        (change_text_and_digest, "Version 3 is not what was approved"),
        (lambda _: EntryRevision.objects.update(digest_key="?"), "The text of entry"),
        (lambda _: EntryRevision.objects.filter(body__contains="$50").delete(), "Version 1 is not"),
        (change_layout(lambda layout: layout[::-1]), "Version 3 is not"),
        (change_layout(lambda layout: layout[:-1]), "Version 3 is not"),
        (change_layout(lambda layout: [[r, "Obey.", a] for r, _, a in layout]), "Version 3 is not"),
        (change_layout(lambda layout: 7), "Version 3 is not"),
        (change_row(version=1), "Version 1 is live, but 3"),
        (change_row(baseline=3), "baseline"),
        (change_row(kind="core"), "kind or person"),
        (change_row(owner=None), "owner"),
        (change_row(retired_at=timezone.now()), "retirement"),
        (lambda _: Entry.objects.update(locked=False), "locked entries"),
        (lambda _: Entry.objects.update(restricted=True), "restricted entries"),
        (lambda _: Entry.objects.update(revoked_at=None), "revoked entries"),
        (lambda document: document.agents.add(other), "agents"),
        (lambda document: document.agents.clear(), "agents"),
        (insert_document, "never published"),
        (lambda _: Document.objects.all().delete(), "It has been deleted"),
        (lambda _: Workspace.objects.all().delete(), "The workspace has been deleted"),
    ]
    assert not faults(world)
    for tamper, found in edits:
        untouched = transaction.savepoint()
        tamper(document)
        assert found in faults(world)
        transaction.savepoint_rollback(untouched)
    assert not faults(world)


def test_a_later_approval_does_not_launder_an_edit(world, document):
    change_text_and_digest(document)
    live = world.agent.read(f"/documents/{document.id}")
    assert world.approve(edited(world.agent, live, "tracking", "- Link.\n"))["status"] == "applied"
    assert "Version 2 is not" in faults(world)


def test_redactions_and_erasure_pass_but_an_undone_one_does_not(world, document):
    revision = EntryRevision.objects.get(body__contains="Hand over")
    original = EntryRevision.objects.get(id=revision.id)
    for n, text in enumerate(["- Hand over to [redacted].", "- [redacted]"]):
        revision.body = text
        with locked(world.workspace):
            erase_versions.save_redacted(world.officer.actor, revision)
        live = world.agent.read(f"/documents/{document.id}")
        world.approve(edited(world.agent, live, "Refund", f"- Refund up to ${n}.\n"))
        assert not faults(world)
    original.save()
    assert "not as its redaction left it" in faults(world)
    with locked(world.workspace):
        erase_versions.erase(world.officer.actor, document)
    assert not faults(world)


def test_skills_pass(world):
    world.document("track-parcel", "skill", files={"SKILL.md": SKILL, "a.png": {"base64": "AP8="}})
    assert not faults(world)
    EntryRevision.objects.exclude(blob=None).update(blob=b"\x00")
    assert "The text of entry" in faults(world)


def test_the_command_fails_on_a_fault_and_takes_a_deleted_workspaces_id(world, rules, elsewhere):
    assert audit("verify", "acme")["documents"] == 1
    EntryRevision.objects.update(body="x")
    with pytest.raises(CommandError, match="The check failed"):
        audit("verify", "acme")
    assert audit("verify", "elsewhere")["ok"]
    delete_workspace(world.operator)
    assert audit("verify", world.workspace.id)["ok"]
    with pytest.raises(CommandError, match="no workspace named"):
        audit("verify", "../acme")
