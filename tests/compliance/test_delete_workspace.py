from django.db import connection

from governance.compliance.models import Purge
from memory.jobs.runner import drain
from memory.workspaces.actions.workspaces import delete_workspace
from tests.audit.support import events, faults
from tests.compliance.support import answer, checkpoint, download, hers, start
from tests.support.tables import holding


def test_its_content_and_exports_are_erased_and_its_log_stays(world, elsewhere, tmp_path):
    hers(world.agent, "Oolong.")
    checkpoint(world.agent, start(world.agent, query="Oolong"))
    world.document("notes", "core", subject="cust-ann", text="Oolong.")
    answer(world.officer, "access")
    foreign, logged = answer(elsewhere.officer, "access", "cust-bob"), events(world).count()

    delete_workspace(world.admin.actor)
    drain()

    connection.check_constraints()
    assert not holding("Oolong") | holding("cust-ann") | holding("Ann Lee")
    assert [path.stem for path in tmp_path.glob("exports/*")] == [foreign["id"]]
    assert download(elsewhere.officer, foreign)
    assert Purge.objects.get().done_at
    assert events(world).count() > logged
    assert faults(world) == ""
