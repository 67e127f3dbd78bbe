"""Passwords, mailed links and addresses."""

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.test import Client

from memory.accounts.actions import invitations
from memory.accounts.models import Invitation
from memory.jobs.runner import drain
from memory.workspaces.actions import members
from tests.accounts.support import PASSWORD, give_app, link_in, settled, signed_in, try_password
from tests.workspaces.support import send

NEW = {"new_password1": PASSWORD + "!", "new_password2": PASSWORD + "!"}


def ask_for_reset(address, **options):
    answer = Client().post("/reset", {"email": address}, follow=True, **options)
    drain()
    return answer.status_code, [str(each) for each in answer.context["messages"]]


def test_a_wrong_password_and_an_unknown_name_look_alike(world):
    settled(world.viewer)
    for name in ("viewer-acme", "ann@example.com", "nobody", "nobody@example.com"):
        assert "That name and password do not match" in try_password(name, "wrong").text


def test_signing_in_goes_on_only_to_this_server(world):
    form = {"username": settled(world.viewer), "password": PASSWORD}
    assert Client().post("/sign-in?next=/account", form).url == "/account"
    assert Client().post("/sign-in?next=//localhost:1/", form).url == "/"


def test_a_reset_works_once_and_ends_other_sessions(world, outbox, client, settings):
    ann = settled(world.viewer)
    other_session = world.viewer.browser
    assert ask_for_reset("nobody@example.com") == ask_for_reset("Ann@example.com")
    (message,) = outbox
    link = link_in(message)
    assert link.startswith(settings.BASE_URL)
    Client().get(link, follow=True)
    assert client.post(client.get(link).url, NEW).url == "/sign-in"
    assert signed_in(client) is signed_in(other_session) is None
    assert try_password(ann, PASSWORD + "!").url == "/"
    assert "has been used" in Client().get(link, follow=True).text
    assert "has been used" in Client().get("/reset/AA/nonsense").text


def test_a_mailed_link_takes_a_post(world, outbox, client):
    ann = settled(world.viewer)
    answer = send(world.admin, world.url("member-link", ann.id))
    assert (answer.content, outbox[0].to) == (b"", ["ann@example.com"])
    link = link_in(outbox[0])
    assert client.get(link).status_code == 200
    assert signed_in(client) is None
    client.post(link)
    assert signed_in(client) == ann
    assert Client().post(link).status_code == 404
    unreachable = world.url("member-link", world.reviewer.holder.user_id)
    assert "mnemogate user link" in send(world.admin, unreachable).text


def test_an_address_changes_only_when_its_owner_confirms(world, outbox, client):
    ann = settled(world.viewer)
    try_password(ann, client=client)
    client.post("/account/address", {"email": "New@example.com"})
    link = link_in(outbox[0])
    assert world.reviewer.browser.post(link).status_code == 404
    client.get(link)
    assert signed_in(client).email == "ann@example.com"
    client.post(link)
    assert signed_in(client).email == "new@example.com"
    assert [each.to for each in outbox] == [["new@example.com"], ["ann@example.com"]]
    assert client.post(link).status_code == 404
    assert try_password("ann@example.com").status_code == 200


def test_a_taken_address_is_refused_only_to_its_reader(world, outbox):
    settled(world.viewer)
    browser = world.reviewer.browser
    assert browser.post("/account/address", {"email": "ann@example.com"}).url == "/account"
    assert browser.post(link_in(outbox[0])).status_code == 409


def test_an_old_session_must_give_the_password_to_change_the_address(world, outbox):
    settled(world.viewer)
    browser = world.viewer.browser
    detour = browser.post("/account/address", {"email": "new@example.com"}).url
    assert (outbox, browser.get(detour).status_code) == ([], 200)
    assert browser.post(detour, {"password": PASSWORD}).url == "/account/address"
    assert browser.get("/account/address").status_code == 200


def test_anonymising_a_former_member_leaves_nothing_to_sign_in_with(world):
    ann = settled(world.viewer)
    give_app(ann)
    invitations.invite(world.operator, ann.email, ["viewer"])
    members.remove_member(world.operator, ann.id)
    members.anonymise(world.operator, ann.id)
    assert not any(model.objects.exists() for model in (EmailAddress, Authenticator, Invitation))
    assert try_password("ann@example.com").status_code == 200
