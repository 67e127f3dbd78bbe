import json
import shlex
import stat
from contextlib import chdir
from zipfile import ZipFile

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa import utils as mfa
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.core.management import CommandError

from audit import read_log, sealer
from audit.models import Event
from governance.compliance.models import Item
from governance.compliance.rights import scan
from governance.evaluation.models import Endpoint
from governance.notifications.models import Channel
from memory.jobs.models import Job
from memory.web.encryption import decrypt
from memory.workspaces.actions import members, workspaces
from memory.workspaces.models import Member, User, Workspace
from mnemogate.operations.transfer import tables
from tests.audit.support import faults
from tests.client.support import example
from tests.compliance import support as rights
from tests.records.support import found
from tests.support import tables as database
from tests.support.installation import ON_SERVICES, Installation
from tests.support.world import World, add, ok
from tests.transfer.support import command, rich_world, stored

EXPORT, RESTORE, RESTORE_INTO = (example("back-up", "sh", number) for number in (1, 2, 3))
JSON_LD = example("audit", "sh", part="reference")
LOG = ("audit.Event", "audit.Log", "audit.HashBlock")


def comparable(rows):
    """Without the log, which has grown, and with secrets decrypted."""

    def opened(name, value):
        return decrypt(value) if name.startswith("encrypted_") else value

    return {
        label: [{name: opened(name, value) for name, value in row.items()} for row in table]
        for label, table in rows.items()
        if label not in LOG
    }


def reads(world):
    paths = ["/documents", "/documents/rules", "/documents/rules?version=1", "/proposals"]
    paths += ["/documents/track-parcel", "/documents/rules/provenance"]
    paths += [f"/proposals/{each['id']}" for each in world.viewer.read("/proposals")["results"]]
    return [
        *map(world.viewer.read, paths),
        world.agent.read("/documents/rules"),
        found(world.agent, "tea", subject="cust-ann"),
        world.officer.read("/subject-requests"),
        rights.download(world.officer, world.access),
    ]


def leaves(world):
    sealer.seal(world.workspace.id)
    size = Event.objects.filter(workspace=world.workspace.id).latest("leaf").leaf + 1
    return list(read_log.sealed(world.workspace.id, 0, size))


def test_every_model_is_carried_or_left_out_for_a_reason():
    assert list(tables.faults()) == []


def test_a_model_that_is_neither_is_reported(monkeypatch):
    monkeypatch.delitem(tables.LEFT_OUT, "sessions.Session")
    assert [fault.partition(":")[0] for fault in tables.faults()] == ["sessions.Session"]


@pytest.mark.services
def test_by_way_of_sqlite_and_back_every_row_and_answer_is_the_same(sites, tmp_path, request):
    """The way round is the manual's commands. On PostgreSQL, it crosses in each direction."""
    world = rich_world()
    answers = reads(world)
    sites.export()
    rows = stored(world.workspace.id)
    before = comparable(rows)
    assert stat.S_IMODE(sites.file.stat().st_mode) == 0o600

    template = None if ON_SERVICES else request.getfixturevalue("migrated")
    with Installation(tmp_path, template, DATABASE_URL="", REDIS_URL="") as between:
        for line in (RESTORE + JSON_LD + EXPORT).splitlines():
            done = between.run(*shlex.split(line)[1:])
            assert done.returncode == 0, (line, done.stderr)
    assert json.loads((tmp_path / "rules.jsonld").read_bytes()) in answers

    sites.next()
    assert sites.restore()["reapplied"] == 0
    after = stored(world.workspace.id)
    assert comparable(after) == before
    for old, new in zip(rows["audit.Event"], after["audit.Event"], strict=False):
        assert old | {"leaf": new["leaf"] if old["leaf"] is None else old["leaf"]} == new
    assert len(after["audit.Event"]) == len(rows["audit.Event"]) + 5
    assert reads(world) == answers
    assert decrypt(Endpoint.objects.get().encrypted_secret) == "k3y"
    assert decrypt(Channel.objects.get().encrypted_secret) == world.secret
    assert not faults(world)


def test_beside_another_workspace_numbers_move_and_work_goes_on(sites):
    world = rich_world()
    erasure = rights.register(world.officer, "erasure")
    sealed = leaves(world)

    def items():
        rows = Item.objects.filter(request=erasure["id"], row__regex=r"^\d+$").order_by("id")
        for item in rows:
            declaration = scan.declaration_of(item.model)
            row = scan.stored(declaration, world.workspace.id).values().get(pk=item.row)
            assert item.key == scan.key_of(declaration, row.pop("id"))
            yield row

    rights.preview(world.officer, erasure)
    pointed_at, answers = list(items()), reads(world)
    sites.export()
    sites.next()
    neighbour = World("acme")
    neighbour.document()
    neighbour.agent.propose("rules", changes=[add("- Write to bob@acme-mail.com.")])
    theirs = stored(neighbour.workspace.id)
    with chdir(sites.folder):
        _, restored = (command(*shlex.split(line)[2:]) for line in RESTORE_INTO.splitlines())

    assert (restored["id"], restored["name"]) == (world.workspace.id, "acme-eu")
    assert stored(neighbour.workspace.id) == theirs
    assert Event.objects.exclude(former_id=None).exists()
    assert leaves(world)[: len(sealed)] == sealed
    assert pointed_at
    assert list(items()) == pointed_at
    assert "reviewer-acme is another account's here" in " ".join(restored["notes"])
    assert world.reviewer.actor.user.username == "reviewer-acme-2"
    assert reads(world)[:3] == answers[:3]

    Channel.objects.all().delete()
    Endpoint.objects.all().delete()
    assert Job.objects.filter(workspace=world.workspace.id).exists()
    world.colleague = world.admin
    assert world.approve(world.waiting)["status"] == "applied"
    assert not faults(world)
    assert not faults(neighbour)
    # And once more, with events that have moved before.
    sites.export("acme-eu")
    sites.next()
    World("third").document()
    sites.restore()
    assert not faults(world)


def test_a_member_of_two_workspaces_stays_one_account_and_strangers_stay_behind(sites):
    first, second = World(), World("second")
    for each in (first, second):
        members.add_member(each.operator, "kim", ["viewer"])
    stranger = second.admin.holder.user
    rights.hers(first.agent, stranger.id)
    gone = first.reviewer.holder.user
    User.objects.filter(id=gone.id).update(email="gone@example.org", password="a-hash")
    members.remove_member(first.operator, gone.id)
    sites.export()
    command("export", "second", sites.folder / "second.zip")
    with ZipFile(sites.file) as file:
        users = file.read("tables/workspaces.User.jsonl").decode()
    assert gone.username in users
    assert not any(each in users for each in (stranger.id, "gone@example.org", "a-hash"))

    sites.next()
    assert (
        sites.restore()["notes"] == command("restore", sites.folder / "second.zip")["notes"] == []
    )
    assert Member.objects.filter(user__username="kim").count() == 2


def test_second_factors_go_on_working_and_a_taken_address_stays_its_owners(sites):
    address = {"email": "kim@example.org", "verified": True, "primary": True}
    user = World().admin.holder.user
    EmailAddress.objects.create(user=user, **address)
    TOTP.activate(user, "JBSWY3DPEHPK3PXP")
    codes = RecoveryCodes.activate(user).get_unused_codes()
    sites.export()
    sites.next()
    owner = World("neighbour").admin.holder.user
    EmailAddress.objects.create(user=owner, **address)

    [note] = sites.restore()["notes"]
    assert "email address of admin-acme is another account's" in note
    assert EmailAddress.objects.get().user == owner
    factors = Authenticator.objects.filter(user=user)
    assert mfa.decrypt(factors.get(type="totp").data["secret"]) == "JBSWY3DPEHPK3PXP"
    assert factors.get(type="recovery_codes").wrap().get_unused_codes() == codes


def test_promise_5_an_older_file_brings_back_nobody_that_the_ledger_knows_of(sites):
    world = World()
    ok(world.agent.post("/subjects", {"subject": "cust-ann", "identifiers": rights.ANN}))
    rights.hers(world.agent, "Ann Lee likes tea.")
    rights.bobs(world.agent, "Bob met Ann Lee.")
    world.document()
    proposal = world.agent.propose("rules", changes=[add("- Try the word swordfish.")])
    rights.answer(world.officer, "access")
    leaver = world.person("leaver", "viewer")
    sites.export()
    rights.answer(world.officer, "erasure")
    [edit] = world.reviewer.read(f"/proposals/{proposal['id']}/diff")["edits"]
    ok(rights.redact(world.officer, edit["entry"], edit["new"], "swordfish"))
    members.anonymise(world.operator, "leaver-acme")

    sites.next(keep_folder=True)
    World("neighbour").document()
    assert sites.restore()["reapplied"] == 3
    for words in ("Ann Lee", "cust-ann", "swordfish", "leaver-acme"):
        assert not database.holding(words)
    assert not list(sites.settings.DATA_FOLDER.glob("exports/*"))
    assert leaver.get("/documents").status_code == 401
    assert not faults(world)


def test_promise_5_the_ledger_travels_too(sites):
    world = World()
    rights.hers(world.agent, "Likes oolong.")
    command("export", "acme", sites.folder / "older.zip")
    rights.answer(world.officer, "erasure")
    sites.export()
    sites.next()
    sites.restore()
    sites.next(keep_folder=True)
    command("restore", sites.folder / "older.zip")
    assert not database.holding("oolong")


def test_promise_5_a_deleted_workspace_stays_deleted(sites, exported):
    sites.restore()
    with pytest.raises(CommandError, match="here already"):
        sites.restore()
    workspaces.delete_workspace(exported.operator)
    for _ in ("by its log", "by the ledger alone"):
        with pytest.raises(CommandError, match="stays deleted"):
            sites.restore()
        assert not Workspace.objects.exists()
        sites.next(keep_folder=True)
