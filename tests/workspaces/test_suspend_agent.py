from tests.support.commands import run
from tests.workspaces.support import assert_only, send, status_with


def test_a_reviewer_suspends_and_an_admin_resumes(world, elsewhere):
    agent = world.agent.holder.id
    assert send(world.reviewer, world.url("agent-suspend", agent), reason=" ").status_code == 400
    send(world.reviewer, world.url("agent-suspend", agent), reason="It loops.")
    assert status_with(world.agent.key) == 403
    assert "It loops." in world.viewer.browser.get(world.url("agent", agent)).text
    assert_only("admins", world, elsewhere, world.url("agent-resume", agent))
    send(world.admin, world.url("agent-resume", agent))
    assert status_with(world.agent.key) == 200


def test_by_command(world):
    name = world.agent.holder
    assert run("agent", "suspend", name, "--workspace", "acme", "--reason", "Loops.")["suspended"]
    assert not run("agent", "resume", name, "--workspace", "acme")["suspended"]


def test_only_reviewers_suspend(world, elsewhere):
    url = world.url("agent-suspend", world.agent.holder.id)
    assert_only("reviewers", world, elsewhere, url, reason="It loops.")
