import pytest

from memory.errors import Conflict, Forbidden
from memory.jobs.runner import drain
from memory.workspaces.actions import members
from tests.audit.support import faults
from tests.support.commands import run
from tests.support.tables import holding
from tests.workspaces.support import status_with


def test_the_name_and_the_access_go_and_the_decisions_stay(world, rules):
    browser = world.reviewer.browser
    run("user", "anonymise", "reviewer-acme", "--workspace", "acme")
    drain()
    assert not holding("reviewer-acme")
    assert status_with(world.reviewer.key) == 401
    assert browser.get(world.url("queue")).status_code == 302
    proposal = world.workspace.proposals.get()
    assert "former-" in world.viewer.browser.get(world.url("proposal", proposal.id)).text
    assert faults(world) == ""


def test_who_may_not_and_who_may_not_be(world, elsewhere):
    with pytest.raises(Forbidden):
        members.anonymise(world.reviewer.actor, world.viewer.holder.user_id)
    with pytest.raises(Conflict, match="only admin"):
        members.anonymise(world.officer.actor, world.admin.holder.user_id)
    members.add_member(elsewhere.operator, "viewer-acme", ["viewer"])
    with pytest.raises(Conflict, match="other workspaces"):
        members.anonymise(world.officer.actor, "viewer-acme")
