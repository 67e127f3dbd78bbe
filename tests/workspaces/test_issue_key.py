from datetime import timedelta

import pytest
from django.utils import timezone

from audit.models import Event
from memory.errors import Forbidden
from memory.workspaces.actions import keys
from memory.workspaces.models import Key
from tests.support.commands import run
from tests.workspaces.support import assert_only, secret_in, send, status_with


def test_a_key_is_shown_once_and_stored_hashed(world):
    agent = world.agent.holder.id
    answer = send(world.admin, world.url("agent-key", agent), label="staging", days=30)
    secret = secret_in(answer)
    assert status_with(secret) == 200
    assert answer["Cache-Control"] == "no-store"
    page = world.admin.browser.get(world.url("agent-settings", agent)).text
    assert "staging" in page
    assert secret not in f"{page}{list(Key.objects.values())}{list(Event.objects.values())}"
    assert Key.objects.get(label="staging").expires_at < timezone.now() + timedelta(days=30)


def test_a_key_expires(world):
    secret = run("agent", "key", world.agent.holder, "--workspace", "acme", "--days", 1)["key"]
    assert status_with(secret) == 200
    Key.objects.update(expires_at=timezone.now())
    assert status_with(secret) == 401
    assert {each["state"] for each in run("key", "list", "--workspace", "acme")} == {"expired"}


@pytest.mark.parametrize("days", ["0", "-1", "3651", "soon", "9" * 30])
def test_a_bad_lifetime_is_refused(world, days):
    assert send(world.viewer, world.url("token"), days=days).status_code == 400


def test_people_make_their_own_tokens(world):
    token = secret_in(send(world.viewer, world.url("token"), label="laptop"))
    assert status_with(token) == 200
    assert "laptop" in world.viewer.browser.get("/account").text
    assert "laptop" not in world.admin.browser.get("/account").text
    with pytest.raises(Forbidden):
        keys.issue_token(world.admin.actor, world.viewer.holder.user_id)


def test_the_operator_makes_anyones(world):
    token = run("user", "token", world.viewer.holder, "--workspace", "acme")["token"]
    assert status_with(token) == 200


def test_only_admins_issue_and_see_agents_keys(world, elsewhere):
    agent = world.agent.holder.id
    assert_only("admins", world, elsewhere, world.url("agent-key", agent))
    page = world.reviewer.browser.get(world.url("agent-settings", agent)).text
    assert f"…{world.agent.key[-4:]}" not in page
