"""A workspace with some of everything, and ways to move it and to look at it."""

import hashlib
import json
from base64 import b64encode
from zipfile import ZipFile

from django.db import transaction
from django.test import override_settings

from audit import sealer
from audit.archive import archive
from governance.evaluation.actions import endpoints
from governance.notifications.actions import add_channel
from memory.documents.actions import limit_reviewer
from memory.records.models import Record
from memory.workspaces.actions import members
from memory.workspaces.models import User
from mnemogate.operations.transfer import tables
from tests.audit.support import add_events
from tests.compliance import support as rights
from tests.evaluation.support import case
from tests.records import support as records
from tests.support import commands
from tests.support.world import SKILL, World, add, edited, entry_with, ok


def command(*arguments):
    return commands.run("workspace", *arguments)


class Installations:
    """One after another, in the test's transaction."""

    def __init__(self, settings, folder):
        self.settings, self.folder, self.file = settings, folder, folder / "acme.zip"
        self._empty, self._count = transaction.savepoint(), 0
        self.next()

    def next(self, *, keep_folder=False):
        """An empty database, with keys and a data folder of its own."""
        transaction.savepoint_rollback(self._empty)
        if not keep_folder:
            self._count += 1
            self.settings.SECRET_KEY = f"key {self._count}"
            self.settings.DATA_FOLDER = self.folder / f"data-{self._count}"
            self.settings.DATA_FOLDER.mkdir()

    def export(self, name="acme"):
        command("export", name, self.file)

    def restore(self, *options):
        return command("restore", self.file, *options)


def rich_world():
    world = World()
    agent, officer = world.agent, world.officer
    archive_some(world)
    ok(agent.post("/subjects", {"subject": "cust-ann", "identifiers": rights.ANN}))
    rules = world.document()
    logo = {"base64": b64encode(bytes(range(256))).decode()}
    world.document("track-parcel", "skill", files={"SKILL.md": SKILL, "logo.png": logo})
    said = rights.hers(agent, "Ann Lee likes tea ☕.", metadata={"a": [1, 0.1, None], "": {}})
    rights.hers(agent, "Leeds", key="city", derived_from=[said["id"]])
    records.write_all(agent, records.relation("Bob", "owns", "a kettle"))
    Record.objects.filter(id=said["id"]).update(vector=b"\x00\x3c" * 4, embedder="small")
    run = rights.start(agent, query="tea")
    rights.checkpoint(agent, run, b"\x00\xff")
    ok(records.work(agent, run, "outcomes", source="test", score=1 / 3))
    world.approve(edited(agent, rules, "Greet", "- Greet the customer warmly."))
    revocation = {"entry": entry_with(rules, "Refund"), "reason": "Abused."}
    ok(world.reviewer.post("/documents/rules/revoke", revocation))
    agent.propose("rules", changes=[add("- Write to ann@acme-mail.com.")], evidence=[said["id"]])
    limit_reviewer(world.operator, world.person("narrow", "reviewer").holder.user_id, ["rules"])
    members.remove_member(world.operator, world.colleague.holder.user_id)
    case(world, "Where is my parcel?", must_say="tracking")
    rights.bobs(agent, "He has moved.")
    rights.answer(officer, "erasure", "cust-bob")
    ok(rights.hold(officer))
    ok(rights.hold(officer, held=False))
    world.access = rights.answer(officer, "access")
    world.viewer  # noqa: B018 - made now, so that later reads write nothing
    # No job is run from here on, so neither address is ever called.
    endpoints.set_endpoint(world.operator, "judge", "https://judge.test/v1", model="m", key="k3y")
    world.channel, world.secret = add_channel(world.operator, "ops", "webhook", "https://ops.test/")
    sealer.seal(world.workspace.id)
    world.waiting = ok(
        agent.post(
            "/proposals",
            {"document": "tone", "kind": "core", "text": "Be kind.", "rationale": "New."},
        )
    )
    return world


def archive_some(world):
    add_events(world.workspace.id, 3)
    with override_settings(AUDIT_ARCHIVE_DAYS=0):
        assert archive(world.workspace.id)


def stored(workspace_id):
    """Every row, read without the export's code. Permissions go by name, as their ids differ."""
    found = {
        "users": list(
            User.objects.filter(memberships__workspace=workspace_id).order_by("id").values()
        )
    }
    for model in tables.of_workspaces():
        columns = [
            "permission__codename" if field.name == "permission" else field.attname
            for field in model._meta.concrete_fields
        ]
        rows = tables.rows_in(model, workspace_id).order_by("pk").values(*columns)
        found[model._meta.label] = list(rows)
    return found


def rewrite(path, part, change):
    """Alter a part, as a list of its rows, or the manifest. The digests are made to agree."""
    with ZipFile(path) as file:
        parts = {name: file.read(name) for name in file.namelist()}
    manifest = json.loads(parts.pop("manifest.json"))
    if part == "manifest":
        change(manifest)
    else:
        name = f"tables/{part}.jsonl"
        rows = change([json.loads(line) for line in parts.get(name, b"").splitlines()])
        if rows is None:
            del parts[name], manifest["parts"][name]
        else:
            parts[name] = b"".join(json.dumps(row).encode() + b"\n" for row in rows)
            digest = hashlib.sha256(parts[name]).hexdigest()
            manifest["parts"][name] = {"sha256": digest, "rows": len(rows)}
    with ZipFile(path, "w") as file:
        for name, content in (parts | {"manifest.json": json.dumps(manifest)}).items():
            file.writestr(name, content)
