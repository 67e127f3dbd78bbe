"""Files that are damaged, newer or older."""

from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.management import CommandError
from django.db import migrations
from django.db.migrations.loader import MigrationLoader

from governance.compliance.integrity.verification import verify
from governance.compliance.models import Hold
from memory.documents.models import Document
from memory.workspaces.actions.workspaces import create_workspace, rename_workspace
from memory.workspaces.models import Agent
from mnemogate.operations.transfer import tables, upgrades
from tests.audit.support import faults
from tests.support import tables as database
from tests.support.world import World
from tests.transfer.support import command, rewrite

#: Exports of ``rich_world``, one for each release that changed the models. Never rewrite one.
KEPT = sorted((Path(__file__).parents[1] / "leaving" / "kept").glob("*.zip"))


def refused(sites, why, *options):
    before = database.contents(), sorted(sites.settings.DATA_FOLDER.rglob("*"))
    with pytest.raises(CommandError, match=f"{why}.* Nothing was changed"):
        sites.restore(*options)
    assert (database.contents(), sorted(sites.settings.DATA_FOLDER.rglob("*"))) == before


def without(name):
    return lambda rows: [{key: row[key] for key in row if key != name} for row in rows]


def having(**values):
    return lambda rows: [row | values for row in rows]


def test_damage_is_refused(sites, exported):
    whole = sites.file.read_bytes()
    with ZipFile(sites.file) as file:
        part = file.getinfo("tables/audit.Event.jsonl")
    at = part.header_offset + 200
    flipped = whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]
    for content in (b"", b"text", whole[: len(whole) // 2], whole[:-1], flipped):
        sites.file.write_bytes(content)
        refused(sites, "damaged")
    for lie in ({"sha256": "0" * 64}, {"rows": 999}):
        sites.file.write_bytes(whole)
        rewrite(sites.file, "manifest", lambda m, lie=lie: m["parts"][part.filename].update(lie))
        refused(sites, "damaged")
    sites.file.unlink()
    refused(sites, "cannot be read")


def test_what_does_not_fit_is_refused(sites, exported):
    whole, neighbour = sites.file.read_bytes(), World("neighbour").workspace
    command("create", "empty")
    for part, change, why in [
        ("manifest", lambda m: m.update(format="mnemogate-workspace/2", parts=1), "newer release"),
        ("manifest", lambda m: m["migrations"].append(["audit", "9999_next"]), "newer release"),
        ("manifest", lambda m: m.update(format="mnemogate-backup/1"), "`mnemogate restore`"),
        ("workspaces.Agent", having(colour="red"), "no place for workspaces.Agent.colour"),
        ("workspaces.Pet", lambda _: [{"id": 1}], "no place for the table workspaces.Pet"),
        ("workspaces.Agent", without("name"), "no value for workspaces.Agent.name"),
        ("workspaces.Agent", having(created_at="soon"), "workspaces.Agent cannot be stored"),
        ("workspaces.Agent", lambda _: [], "references cannot be stored"),
        ("workspaces.Key", having(workspace=neighbour.id), "not the workspace's"),
        ("workspaces.Workspace", lambda _: None, "contents cannot be stored"),
    ]:
        sites.file.write_bytes(whole)
        rewrite(sites.file, part, change)
        refused(sites, why, "--into", "empty")


def test_only_an_empty_workspace_makes_way(sites, exported):
    World().new_agent("busy")
    refused(sites, "named acme exists")
    refused(sites, "acme is not empty", "--into", "acme")
    refused(sites, "no workspace", "--into", "nowhere")


def test_a_renamed_workspace_keeps_its_name_from_a_restored_one(sites, exported):
    rename_workspace(create_workspace(None, "first"), "ACME")
    refused(sites, "named ACME exists")


def test_an_export_stays_out_of_the_data_folder(sites):
    World()
    with pytest.raises(CommandError, match="outside the data folder"):
        command("export", "acme", sites.settings.DATA_FOLDER / "acme.zip")


def test_an_older_file_is_brought_forward(sites, exported, monkeypatch):
    def renamed(row):
        return {"name" if key == "title" else key: value for key, value in row.items()}

    agents = []
    rewrite(sites.file, "workspaces.Agent", lambda rows: agents.extend(rows))
    older = without("name")(without("single_user")(having(title="support")(agents)))
    rewrite(sites.file, "workspaces.Bot", lambda _: older)
    rewrite(sites.file, "workspaces.Pet", lambda _: [{"id": 1}])
    rewrite(sites.file, "audit.Event", without("former_id"))
    rewrite(sites.file, "runs.Outcome", lambda _: None)
    step = upgrades.Step(
        rows={"workspaces.Bot": renamed},
        tables={"workspaces.Bot": "workspaces.Agent", "workspaces.Pet": None},
    )
    monkeypatch.setitem(upgrades.STEPS, ("audit", "0004_former_id"), step)
    refused(sites, "no place for the table")  # a step is only for files from before its migration

    rewrite(sites.file, "manifest", lambda m: m["migrations"].remove(["audit", "0004_former_id"]))
    sites.restore()
    assert list(Agent.objects.values_list("name", "single_user")) == [("support", False)]
    assert exported.agent.read("/documents/rules")["version"] == 1
    assert not faults(exported)


def test_every_migration_that_changes_stored_rows_has_a_step():
    changing = (
        migrations.RunPython,
        migrations.RunSQL,
        migrations.RenameField,
        migrations.RenameModel,
        migrations.RemoveField,
        migrations.DeleteModel,
        migrations.SeparateDatabaseAndState,
    )
    ours = {model._meta.app_label for model in tables.of_workspaces()}
    needing = {
        key
        for key, migration in MigrationLoader(None).disk_migrations.items()
        if key[0] in ours and any(isinstance(each, changing) for each in migration.operations)
    }
    assert needing - upgrades.STEPS.keys() == set()


@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.name)
def test_files_of_earlier_releases_open(sites, path):
    restored = command("restore", path)
    assert restored["notes"] == []
    assert Document.objects.get(name="rules").version == 3
    assert verify(restored["id"]).faults == []


def test_a_legal_hold_in_a_file_of_the_first_release_stands(sites):
    sites.file.write_bytes(KEPT[0].read_bytes())
    hold = {"held_at": "2026-01-02 03:04:05+00:00", "hold_reason": "A court order."}
    rewrite(sites.file, "workspaces.Subject", lambda rows: [rows[0] | hold, *rows[1:]])
    sites.restore()
    standing = Hold.objects.values_list("subject__external_id", "reason", "lifted_at")
    assert list(standing) == [("cust-ann", "A court order.", None)]
