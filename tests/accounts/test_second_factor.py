from allauth.mfa.models import Authenticator
from django.contrib.sessions.models import Session
from django.test import Client

from tests.accounts.support import PASSWORD, code, give_app, settled, signed_in, try_password
from tests.support.commands import run
from tests.workspaces.support import HTMX, last_event, secret_in, status_with


def link_for(user):
    return run("user", "link", user, "--workspace", "acme")["sign_in_url"]


def test_turning_it_on_and_off(world, client):
    ann = world.viewer.holder.user
    client.post(link_for(ann))
    secret = secret_in(client.get("/account/totp"))
    assert "Incorrect code" in client.post("/account/totp", {"code": "wrong"}).text
    shown = client.post("/account/totp", {"code": code(secret)}, follow=True)
    assert len(secret_in(shown).split()) == 10
    assert last_event() == ("member.second_factor_added", ann.id)
    stored = [*Authenticator.objects.values(), *(s.get_decoded() for s in Session.objects.all())]
    assert secret not in str(stored)
    assert "10 of 10 left" in client.get("/account/codes").text
    assert secret_in(client.post("/account/codes/new", follow=True)) != secret_in(shown)
    client.post("/account/totp/off")
    assert last_event() == ("member.second_factor_removed", ann.id)
    assert not Authenticator.objects.exists()


def test_neither_a_password_nor_a_link_skips_it_and_codes_work_once(world):
    ann = settled(world.viewer)
    for proof in (code(), give_app(ann)[0]):
        by_link, by_password = Client(), Client()
        assert by_link.post(link_for(ann)).url == "/code"
        assert try_password(ann, client=by_password).url == "/code"
        assert signed_in(by_link) is signed_in(by_password) is None
        assert by_link.post("/code", {"code": proof}).url == world.url("queue")
        assert signed_in(by_link) == ann
        assert "Incorrect code" in by_password.post("/code", {"code": proof}).text
        assert by_password.post("/code").status_code == 400


def test_an_old_session_cannot_turn_it_off_nor_give_itself_a_password(world):
    give_app(world.viewer.holder.user)
    browser = world.viewer.browser
    assert browser.post("/account/totp/off").url.startswith("/account/confirm/code")
    form = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    assert browser.post("/account", form).url.startswith("/account/confirm/code")
    assert not signed_in(browser).has_usable_password()


def test_a_workspace_can_require_it_of_browsers_already_open(world):
    browser, queue = world.reviewer.browser, world.url("queue")
    world.set_policy(second_factor_required=True)
    assert "requires a second factor" in browser.get(queue, follow=True).text
    assert browser.post(world.url("token"), headers=HTMX).status_code == 403
    assert status_with(world.reviewer.key) == 200
    give_app(world.reviewer.holder.user)
    assert browser.post(browser.get(queue).url, {"code": code()}).url == queue
    assert browser.get(queue).status_code == 200
    browser.post("/account/totp/off")
    assert browser.get(queue).url.startswith("/account/totp")


def test_the_operator_removes_one_that_a_new_secret_key_cannot_read(world, client, settings):
    ann = settled(world.viewer)
    give_app(ann)
    settings.SECRET_KEY = "another"
    try_password(ann, client=client)
    assert "mnemogate totp remove" in client.post("/code", {"code": code()}).text
    run("totp", "remove", ann, "--workspace", "acme")
    assert last_event() == ("member.second_factor_removed", "operator")
    assert try_password(ann).url == "/"
