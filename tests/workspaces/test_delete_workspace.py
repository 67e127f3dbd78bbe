import pytest
from django.core.management import CommandError
from django.db import connection

from audit.models import Event
from audit.registry import DECLARATIONS
from governance.compliance.models import Purge
from memory.documents.actions import limit_reviewer
from memory.jobs.runner import drain
from memory.workspaces.models import Workspace
from mnemogate.sample.fill import fill_sample
from tests.support.commands import run
from tests.support.world import add, ok
from tests.workspaces.support import assert_only, last_event, send, status_with


def row_counts():
    return {
        model: model.objects.count()
        for model, declaration in DECLARATIONS.items()
        if declaration.workspace and model is not Event
    }


@pytest.mark.django_db(transaction=True)
def test_all_that_it_holds_goes_and_nothing_else(elsewhere, request):
    elsewhere.document()
    before = row_counts()
    world = request.getfixturevalue("world")
    rules = world.document()
    world.approve(world.agent.propose("rules", changes=[add("- Be brief.\n")]))
    world.agent.propose("rules", changes=[add("- Write to ann@acme-mail.com.\n")])
    ok(world.agent.post("/subjects", {"subject": "ann", "identifiers": ["Ann Lee"]}))
    unchecked = {"document": "new", "kind": "core", "text": "Be kind.", "rationale": "Why not."}
    ok(world.agent.post("/proposals", unchecked))
    limit_reviewer(world.operator, world.reviewer.holder.user_id, [rules["id"]])

    answer = send(world.admin, world.url("workspace-delete"), name="acme")

    assert answer["HX-Redirect"] == "/workspaces"
    connection.check_constraints()
    drain()
    assert Purge.objects.get().done_at
    Purge.objects.all().delete()
    assert row_counts() == before
    assert last_event() == ("workspace.deleted", world.admin.holder.user_id)
    assert status_with(world.agent.key) == 401
    assert elsewhere.agent.read("/documents/rules")


def test_the_sample_stays_deleted(db, client):
    queue = client.post(fill_sample(with_history=False).link, follow=True)
    assert "Delete the sample" in queue.text
    gone = client.post("/w/sample/settings/delete", {"name": "sample"}, follow=True)
    assert "Create a workspace" in gone.text
    connection.check_constraints()
    assert fill_sample() is None


def test_it_needs_confirming(world):
    assert send(world.admin, world.url("workspace-delete"), name="acm").status_code == 400
    with pytest.raises(CommandError, match="--yes"):
        run("workspace", "delete", "acme")
    assert Workspace.objects.exists()
    run("workspace", "delete", "acme", "--yes")
    assert not Workspace.objects.exists()


def test_only_admins(world, elsewhere):
    assert_only("admins", world, elsewhere, world.url("workspace-delete"), name="acme")
