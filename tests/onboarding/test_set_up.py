from django.test import Client

from audit.models import Event
from memory.accounts.actions import set_up
from memory.workspaces.actions import members, sign_in, workspaces
from memory.workspaces.models import User, Workspace
from tests.accounts.support import PASSWORD, signed_in, try_password
from tests.support.commands import run

FORM = {"name": "Acme", "solo": "on", "username": "Ann", "password": PASSWORD}


def test_the_printed_link_survives_previews_and_restarts_and_makes_one_workspace(db, client):
    link, after_restart = set_up.issue_link(), set_up.issue_link()
    assert "has no workspace yet" in client.get("/", follow=True).text
    assert Client().get(link).status_code == Client().get(after_restart).status_code == 200
    assert Client().post("/set-up/made-up", FORM).status_code == 404

    assert client.post(link, FORM).url == "/w/acme/start"
    assert Workspace.objects.get().solo
    assert run("user", "list", "--workspace", "acme")[0]["roles"] == ["admin", "compliance"]
    assert signed_in(client).username == "Ann"
    assert try_password("Ann").url == "/"

    other = FORM | {"name": "Mine", "username": "bob"}
    assert Client().post(after_restart, other).status_code == 404
    run("workspace", "delete", "acme", "--yes")
    for each in (link, after_restart):
        assert Client().post(each, other).status_code == 404
    assert "has this user name" in Client().post(set_up.issue_link(), FORM).text


def test_a_workspace_made_by_command_ends_the_link(db, client):
    link = set_up.issue_link()
    run("workspace", "create", "first")
    assert client.get(link).status_code == client.post(link, FORM).status_code == 404


def test_a_mistake_makes_nothing_and_leaves_the_link_working(db, client):
    link = set_up.issue_link()
    for mistake in ({"password": "short"}, {"name": "a\u202eb"}, {"username": "a\u202eb"}):
        assert client.post(link, FORM | mistake).status_code == 400
    assert not User.objects.exists()
    assert client.post(link, FORM).status_code == 302


def test_the_sample_leads_to_a_workspace_and_an_account_of_ones_own(db, client):
    operator = workspaces.create_workspace(None, "sample", is_sample=True)
    members.add_member(operator, "owner", ["admin"])
    home = client.post(sign_in.issue_link(operator, "owner"), follow=True)
    assert 'href="/workspaces/new"' in home.text

    assert client.post("/workspaces/new", FORM).url == "/w/acme/start"
    assert client.get("/w/acme/requests").status_code == 200
    assert try_password("ann").url == "/"
    assert Event.objects.filter(name="member.name_chosen").count() == 2
    client.post("/workspaces/new", FORM | {"name": "Third", "username": "root"})
    assert User.objects.get().username == "Ann"


def test_a_former_member_cannot_change_the_name_beside_their_decisions(db, client):
    operator = workspaces.create_workspace(None, "Old")
    for name in ("bob", "eve"):
        members.add_member(operator, name, ["admin"])
    client.post(sign_in.issue_link(operator, "bob"))
    members.remove_member(operator, "bob")
    assert client.post("/workspaces/new", FORM).url == "/w/acme/start"
    assert signed_in(client).username == "bob"
