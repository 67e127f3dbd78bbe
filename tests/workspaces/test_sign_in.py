from django.test import Client
from django.utils import timezone

from memory.workspaces.models import SignInLink
from tests.accounts.support import PASSWORD
from tests.support.commands import run
from tests.workspaces.support import assert_only


def link_for(caller):
    return run("user", "link", caller.holder, "--workspace", "acme")["sign_in_url"]


def set_password(client, password, **form):
    return client.post("/account", {"new_password1": password, "new_password2": password} | form)


def test_a_link_works_once_and_is_stored_hashed(world, client):
    link = link_for(world.viewer)
    assert link.rpartition("/")[2] not in str(list(SignInLink.objects.values()))
    assert client.post(link, follow=True).context["user"] == world.viewer.holder.user
    assert Client().get(link).status_code == Client().post(link).status_code == 404


def test_a_preview_of_a_link_neither_uses_it_nor_signs_in(world, client):
    link, preview = link_for(world.viewer), Client()
    assert preview.head(link).status_code == preview.get(link).status_code == 200
    assert preview.get("/account").url.startswith("/sign-in")
    assert client.post(link).url == world.url("queue")


def test_a_link_expires(world, client):
    link = link_for(world.viewer)
    SignInLink.objects.update(expires_at=timezone.now())
    assert client.get(link).status_code == 404


def test_only_admins_make_links(world, elsewhere):
    assert_only("admins", world, elsewhere, world.url("member-link", world.admin.holder.user_id))


def test_the_sign_in_page_says_how_to_get_a_link(db, client):
    assert "mnemogate user link" in client.get("/", follow=True).text


def test_a_password_signs_in_and_ends_other_sessions(world, client):
    other_session = world.viewer.browser
    client.post(link_for(world.viewer))
    assert set_password(client, "short").status_code == 400
    set_password(client, PASSWORD)
    assert client.get("/account").status_code == 200
    assert other_session.get("/account").url.startswith("/sign-in")
    form = {"username": world.viewer.holder, "password": PASSWORD}
    assert Client().post("/sign-in", form).url == "/"


def test_changing_it_takes_the_old_one_or_a_fresh_link(world, client):
    set_password(world.viewer.browser, PASSWORD)
    assert set_password(world.viewer.browser, PASSWORD + "!").status_code == 400
    changed = set_password(world.viewer.browser, PASSWORD + "!", old_password=PASSWORD)
    assert changed.status_code == 302
    client.post(link_for(world.viewer))
    assert set_password(client, PASSWORD + "?").status_code == 302
    assert set_password(client, PASSWORD).status_code == 400
