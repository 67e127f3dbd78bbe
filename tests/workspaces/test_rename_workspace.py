from mnemogate.sample.fill import fill_sample
from tests.support.commands import run
from tests.support.world import World
from tests.workspaces.support import assert_only, last_event, send


def test_addresses_and_commands_that_have_the_first_name_still_reach_it(db, elsewhere, tmp_path):
    world = World("Acme Support")
    assert_only("admins", world, elsewhere, world.url("workspace-rename"), new_name="Mine")
    send(world.admin, world.url("workspace-rename"), new_name="Help desk")
    assert last_event() == ("workspace.renamed", world.admin.holder.user_id)
    assert "Help desk" in world.admin.browser.get("/w/acme-support/settings").text
    for name in ("Acme Support", "acme-support", "Help desk"):
        assert run("agent", "list", "--workspace", name)[0]["name"] == "support"
    (file := tmp_path / "mnemogate.yaml").write_text("workspaces:\n  Acme Support: {}\n")
    run("apply", file)
    assert len(run("workspace", "list")) == 2


def test_no_name_may_mean_two_workspaces(world, elsewhere):
    send(elsewhere.admin, elsewhere.url("workspace-rename"), new_name="Help desk")
    for name in ("Elsewhere", "help-desk", elsewhere.workspace.id):
        assert send(world.admin, world.url("workspace-rename"), new_name=name).status_code == 409
        assert send(world.admin, "/workspaces/new", name=name).status_code == 409


def test_no_sample_is_made_beside_a_workspace_that_has_taken_its_name(world, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    send(world.admin, world.url("workspace-rename"), new_name="Sample")
    assert fill_sample(with_history=False) is None
