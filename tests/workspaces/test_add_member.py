import pytest
from django.core.management import CommandError

from memory.errors import Forbidden
from memory.workspaces.actions import members, sign_in
from memory.workspaces.models import User
from tests.support.commands import printed, run
from tests.workspaces.support import send, status_with


def create(name, *options, workspace="acme"):
    return run("user", "create", name, "--workspace", workspace, *options)


def test_by_command(world, client):
    made = create("ann", "--role", "reviewer", "--role", "compliance", "--token")
    assert made["roles"] == ["compliance", "reviewer"]
    assert status_with(made["token"]) == 200
    assert client.post(made["sign_in_url"]).url == world.url("queue")
    assert create("bob", "--role", "viewer")["token"] is None
    assert "compliance, reviewer" in printed("user", "list", "--workspace", "acme")


def test_a_known_name_gains_roles_or_joins(world, elsewhere):
    first = create("ann", "--role", "viewer")
    assert create("ann", "--role", "admin")["roles"] == ["admin", "viewer"]
    joined = create("ann", "--role", "reviewer", workspace="elsewhere")
    assert (joined["id"], joined["roles"]) == (first["id"], ["reviewer"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--role", "boss"], "Choose one or more roles"),
        (["--role", "viewer", "--token", "--days", "0"], "lasts from 1"),
        (["--role", "viewer", "--workspace", "nowhere"], "no workspace named"),
    ],
)
def test_a_failure_leaves_nothing(world, options, cause):
    with pytest.raises(CommandError, match=cause):
        create("ann", *options)
    assert not User.objects.exists()


def test_an_admin_can_neither_add_an_account_by_name_nor_see_a_link(world, elsewhere):
    stranger = str(elsewhere.admin.holder)
    assert send(world.admin, world.url("members"), name=stranger, roles="viewer").status_code == 405
    with pytest.raises(Forbidden, match="Send an invitation"):
        members.add_member(world.admin.actor, stranger, ["viewer"])
    with pytest.raises(Forbidden, match="Only the operator"):
        sign_in.issue_link(world.admin.actor, world.viewer.holder.user_id)
