import pytest
from django.core.management import CommandError

from memory.workspaces.models import User
from tests.workspaces.support import assert_only, printed, run, secret_in, send, status_with


def create(name, *options, workspace="acme"):
    return run("user", "create", name, "--workspace", workspace, *options)


def test_by_command(world, client):
    made = create("ann", "--role", "reviewer", "--role", "compliance", "--token")
    assert made["roles"] == ["compliance", "reviewer"]
    assert status_with(made["token"]) == 200
    assert client.get(made["sign_in_url"]).url == world.url("queue")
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


def test_in_the_browser_the_link_is_shown_once(world, client):
    link = secret_in(send(world.admin, world.url("members"), name="ann", roles=["reviewer"]))
    assert link not in world.admin.browser.get(world.url("members")).text
    assert client.get(link).url == world.url("queue")


def test_adding_a_member_of_another_workspace_gives_no_way_into_their_account(world, elsewhere):
    answer = send(world.admin, world.url("members"), name=elsewhere.admin.holder, roles="viewer")
    assert "already belongs to another workspace" in answer.text
    assert "/sign-in/" not in answer.text
    link = world.url("member-link", elsewhere.admin.holder.user_id)
    assert send(world.admin, link).status_code == 403


def test_only_admins(world, elsewhere):
    assert_only("admins", world, elsewhere, world.url("members"), name="ann", roles="admin")
