import json

import pytest
from django.core.management import CommandError

from memory.web.forms import FIELD_ERRORS
from tests.support.commands import run
from tests.workspaces.support import assert_only, send, status_with


def test_by_command(world):
    made = run("agent", "create", "helpdesk", "--workspace", "acme", "--single-user")
    assert status_with(made.pop("key")) == 200
    assert (made["name"], made["single_user"]) == ("helpdesk", True)
    assert run("agent", "list", "--workspace", "acme") == [made]
    with pytest.raises(CommandError, match="already has an agent"):
        run("agent", "create", "helpdesk", "--workspace", "acme")


def test_no_agent_is_left_when_its_key_is_refused(world):
    with pytest.raises(CommandError, match="lasts from 1"):
        run("agent", "create", "helpdesk", "--workspace", "acme", "--days", "9999")
    assert not world.workspace.agents.exists()


def test_in_the_browser_and_found_by_search(world):
    onward = send(world.admin, world.url("agents"), name="<b>Help</b>")["HX-Redirect"]
    page = world.url("agent", world.workspace.agents.get().id)
    assert onward.startswith(f"{page}/connect")
    assert "&lt;b&gt;Help" in world.viewer.browser.get(page).text
    assert page in world.viewer.browser.get(world.url("agents"), {"q": "help"}).text
    assert page not in world.viewer.browser.get(world.url("agents"), {"q": "sales"}).text


def test_each_error_names_its_field(world):
    taken = world.agent.holder.name
    for name, words in (("", "required"), (taken, "already has an agent")):
        refused = send(world.admin, world.url("agents"), name=name)
        assert words in json.loads(refused[FIELD_ERRORS])["name"]


def test_only_admins(world, elsewhere):
    assert_only("admins", world, elsewhere, world.url("agents"), name="helpdesk")
