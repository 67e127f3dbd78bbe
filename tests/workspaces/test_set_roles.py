from tests.support.commands import run
from tests.workspaces.support import assert_only, last_event, send


def roles(caller, *options):
    return run("user", "roles", caller.holder, "--workspace", "acme", *options)["roles"]


def test_roles_are_replaced(world):
    url = world.url("member-roles", world.viewer.holder.user_id)
    send(world.admin, url, roles=["reviewer", "compliance"])
    assert roles(world.viewer) == ["compliance", "reviewer"]
    assert last_event() == ("member.roles_changed", world.admin.holder.user_id)
    assert roles(world.viewer, "--role", "viewer") == ["viewer"]


def test_a_member_keeps_a_role_and_a_workspace_keeps_an_admin(world):
    url = world.url("member-roles", world.admin.holder.user_id)
    assert send(world.admin, url).status_code == 400
    assert "only admin" in send(world.admin, url, roles="viewer").text
    assert roles(world.admin) == ["admin"]


def test_only_admins(world, elsewhere):
    url = world.url("member-roles", world.viewer.holder.user_id)
    assert_only("admins", world, elsewhere, url, roles="admin")


def test_an_admin_finds_compliance_and_takes_its_role_on_the_record(world, elsewhere):
    url = world.url("compliance-role")
    assert url in world.admin.browser.get(world.url("queue")).text
    assert url not in world.reviewer.browser.get(world.url("queue")).text
    assert_only("admins", world, elsewhere, url)
    assert str(world.officer.holder) in world.admin.browser.get(url).text
    assert not world.admin.actor.is_compliance
    assert send(world.admin, url)["HX-Redirect"] == world.url("requests")
    assert world.admin.actor.roles == {"admin", "compliance"}
    assert last_event() == ("member.roles_changed", world.admin.holder.user_id)
