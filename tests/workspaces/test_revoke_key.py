import pytest
from django.core.management import CommandError

from tests.support.commands import run
from tests.workspaces.support import assert_only, last_event, send, status_with


def revoke_url(world, caller):
    return world.url("key-revoke", caller.holder.keys.get().id)


@pytest.mark.parametrize(
    ("who", "whose"), [("admin", "agent"), ("admin", "reviewer"), ("viewer", "viewer")]
)
def test_it_stops_working_at_once(world, who, whose):
    revoker, holder = getattr(world, who), getattr(world, whose)
    back = send(revoker, revoke_url(world, holder))["HX-Redirect"]
    assert status_with(holder.key) == 401
    assert last_event() == ("key.revoked", revoker.holder.user_id)
    assert "Revoked" in revoker.browser.get(back).text


def test_by_command_in_its_own_workspace(world, elsewhere):
    key = world.agent.holder.keys.get().id
    with pytest.raises(CommandError, match="no such key"):
        run("key", "revoke", key, "--workspace", "elsewhere")
    assert run("key", "revoke", key, "--workspace", "acme")["state"] == "revoked"
    assert status_with(world.agent.key) == 401


def test_only_admins_revoke_what_is_not_their_own(world, elsewhere):
    for holder in (world.agent, world.colleague):
        assert_only("admins", world, elsewhere, revoke_url(world, holder))
