from tests.support.commands import run
from tests.workspaces.support import assert_only, send


def test_single_user_goes_on_and_off(world):
    send(world.admin, world.url("agent-change", world.agent.holder.id), single_user="on")
    assert world.workspace.agents.get().single_user
    run("agent", "set", "support", "--workspace", "acme", "--no-single-user")
    assert not world.workspace.agents.get().single_user


def test_only_admins(world, elsewhere):
    url = world.url("agent-change", world.agent.holder.id)
    assert_only("admins", world, elsewhere, url, single_user="on")
