import pytest
from django.core.management import CommandError

from memory.workspaces.actions import members
from memory.workspaces.models import Workspace
from tests.support.commands import printed, run
from tests.workspaces.support import send


def test_by_command(db):
    assert printed("workspace", "list") == "There is no workspace yet.\n"
    made = run("workspace", "create", "Acme Support", "--solo")
    assert (made["slug"], made["solo"]) == ("acme-support", True)
    assert run("workspace", "list") == [made]
    assert "Acme Support" in printed("workspace", "list")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("ACME", "already exists"), (" ", "1 to 100"), ("a\nb", "one line"), ("caf\udce9", "UTF-8")],
)
def test_a_bad_name_is_refused(world, name, cause):
    with pytest.raises(CommandError, match=cause):
        run("workspace", "create", name)
    assert Workspace.objects.count() == 1


def test_an_admin_creates_one_and_can_switch_to_it(world):
    assert world.admin.browser.get("/").url == world.url("queue")
    assert send(world.admin, "/workspaces/new", name="Équipe")["HX-Redirect"].endswith("/start")
    assert world.admin.browser.get("/").url == "/workspaces"
    assert "Switch to Équipe" in world.admin.browser.get(world.url("agents")).text
    assert run("user", "list", "--workspace", "Équipe")[0]["roles"] == ["admin", "compliance"]


def test_others_may_not(world, elsewhere):
    for member in (world.reviewer, world.viewer):
        assert send(member, "/workspaces/new", name="mine").status_code == 403
        listed = member.browser.get("/workspaces").text
        assert "Create a workspace" not in listed
        assert "elsewhere" not in listed
    assert world.agent.api.post("/workspaces/new", {"name": "mine"}).url.startswith("/sign-in")


def test_someone_in_no_workspace_is_told_what_to_do(world):
    browser = world.viewer.browser
    members.remove_member(world.operator, world.viewer.holder.user_id)
    assert "You are in no workspace" in browser.get("/", follow=True).text
