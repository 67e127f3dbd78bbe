from django.db import connection

from memory.workspaces.actions import members, sign_in
from memory.workspaces.signals import roles_lost
from tests.support.commands import run
from tests.workspaces.support import assert_only, send, status_with


def test_their_session_token_and_links_end(world, client):
    leaver = world.reviewer
    browser, link = leaver.browser, sign_in.issue_link(world.operator, leaver.holder.user_id)
    send(world.admin, world.url("member-remove", leaver.holder.user_id))
    assert browser.get(world.url("queue")).status_code == 404
    assert status_with(leaver.key) == 401
    assert client.get(link).status_code == 404


def test_higher_layers_hear_of_each_lost_role_inside_the_transaction(world):
    heard, outside = [], len(connection.atomic_blocks)

    def listen(user_id, lost, kept, **_):
        heard.append((user_id, lost, kept, len(connection.atomic_blocks) > outside))

    roles_lost.connect(listen)
    ann, bob = (world.person(name, "reviewer", "viewer").holder.user_id for name in ("ann", "bob"))
    members.set_roles(world.operator, ann, ["viewer"])
    members.remove_member(world.operator, ann)
    members.anonymise(world.operator, bob)
    roles_lost.disconnect(listen)
    assert heard == [
        (ann, {"reviewer"}, {"viewer"}, True),
        (ann, {"viewer"}, set(), True),
        (bob, {"reviewer", "viewer"}, set(), True),
    ]


def test_old_roles_do_not_come_back_with_them(world):
    name = str(world.reviewer.holder)
    run("user", "remove", name, "--workspace", "acme")
    again = run("user", "create", name, "--workspace", "acme", "--role", "viewer")
    assert again["roles"] == ["viewer"]


def test_the_last_admin_stays(world):
    url = world.url("member-remove", world.admin.holder.user_id)
    assert send(world.admin, url).status_code == 409
    world.person("deputy", "admin")
    assert send(world.admin, url)["HX-Redirect"] == "/workspaces"


def test_only_admins(world, elsewhere):
    url = world.url("member-remove", world.colleague.holder.user_id)
    assert_only("admins", world, elsewhere, url)
