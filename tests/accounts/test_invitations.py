from smtplib import SMTPException
from unittest.mock import patch

import pytest
from django.test import Client
from django.utils import timezone

from audit.models import Event
from memory.accounts.models import Invitation
from memory.jobs.runner import drain
from memory.workspaces.actions import members
from memory.workspaces.models import User
from tests.accounts.support import PASSWORD, link_in, roles, settled, signed_in, try_password
from tests.workspaces.support import assert_only, secret_in, send

NEWCOMER = {"name": "Ann Lee", "password": PASSWORD}


def invite(world, email="Ann@Example.com", role="reviewer", by=None):
    return send(by or world.admin, world.url("member-invitations"), email=email, roles=role)


def test_a_mailed_one_makes_an_account_with_a_verified_address_once(world, outbox, client):
    assert "/join/" not in invite(world).text
    link = link_in(outbox[0])
    assert link.rpartition("/")[2] not in str(list(Invitation.objects.values()))
    assert Client().get(link).status_code == 200, "a mail scanner's visit"
    assert client.post(link, NEWCOMER).url == world.url("queue")
    ann = signed_in(client)
    assert (ann.email, roles(world, ann)) == ("ann@example.com", ["reviewer"])
    assert try_password("ANN@example.com").url == "/"
    assert Client().post(link, NEWCOMER).status_code == 404
    assert "example" not in str(list(Event.objects.values()))


def test_a_copied_link_proves_no_address(world, client):
    client.post(secret_in(invite(world)), NEWCOMER)
    ann = signed_in(client)
    assert (ann.email, roles(world, ann)) == ("", ["reviewer"])
    for name in (ann.username, ann.username.upper(), "ANN@example.COM"):
        assert signed_in(try_password(name).client) == ann


def test_an_unproved_address_neither_shuts_its_owner_out_nor_gets_a_reset(
    world, elsewhere, request
):
    Client().post(secret_in(invite(world)), NEWCOMER | {"password": PASSWORD + "?"})
    claimant = User.objects.get(invited_as="ann@example.com")
    outbox = request.getfixturevalue("outbox")
    Client().post("/reset", {"email": "ann@example.com"})
    drain()
    assert outbox == []
    owner = settled(elsewhere.admin)
    assert signed_in(try_password("ann@example.com").client) == owner
    assert signed_in(try_password("ann@example.com", PASSWORD + "?").client) == claimant
    members.anonymise(world.operator, claimant.id)
    assert not User.objects.exclude(invited_as="").exists()


def test_a_user_name_signs_in_whatever_its_case_in_any_alphabet(world):
    user = settled(world.person("Émile.Z", "viewer"))
    assert signed_in(try_password("émile.z-ACME").client) == user
    assert signed_in(try_password("émile..-ACME").client) is None
    # With a dotless i, it would have a count of failed attempts of its own.
    assert signed_in(try_password("ém\u0131le.z-ACME").client) is None


def test_if_the_mail_server_fails_the_admin_gets_a_link_to_copy(world, outbox, client):
    with patch("memory.accounts.mail.send_mail", side_effect=SMTPException):
        answer = invite(world)
    assert "did not take it" in answer.text
    client.post(secret_in(answer), NEWCOMER)
    assert signed_in(client).email == ""


def test_an_existing_account_joins_only_by_accepting(world, elsewhere, outbox):
    ann = settled(elsewhere.admin)
    invite(world)
    link = link_in(outbox[0])
    assert "That address has an account" in Client().post(link, NEWCOMER).text
    assert world.viewer.browser.post(link).status_code == 403
    elsewhere.admin.browser.get(link)
    assert roles(world, ann) == []
    elsewhere.admin.browser.post(link)
    assert roles(world, ann) == ["reviewer"]


def test_an_admin_learns_nothing_of_other_accounts_from_a_link(world, elsewhere, client):
    ann = settled(elsewhere.admin)
    link = secret_in(invite(world))
    assert "Make an account" in client.get(link).text
    client.post(link, NEWCOMER | {"name": ann.username})
    assert signed_in(client) != ann
    client.logout()
    client.post(secret_in(invite(world)), NEWCOMER | {"name": "free"})
    assert signed_in(client).username.startswith("free-")
    assert roles(world, ann) == []


@pytest.mark.parametrize("end", ["revoked", "expired", "replaced", "inviter demoted"])
def test_it_ends(world, client, end):
    deputy = world.person("deputy", "admin")
    link = secret_in(invite(world, by=deputy))
    {
        "revoked": lambda: send(world.admin, world.url("uninvite", Invitation.objects.get().id)),
        "expired": lambda: Invitation.objects.update(expires_at=timezone.now()),
        "replaced": lambda: invite(world, role="viewer"),
        "inviter demoted": lambda: send(
            world.admin, world.url("member-roles", deputy.holder.user_id), roles="viewer"
        ),
    }[end]()
    assert client.post(link, NEWCOMER).status_code == 404


def test_bad_input_loses_nothing(world, client):
    for address in ("", "ann", "a@example.com\nBcc: b@example.com", "a" * 300 + "@example.com"):
        assert invite(world, address).status_code == 400
    assert invite(world, role="boss").status_code == 400
    link = secret_in(invite(world))
    assert "too short" in client.post(link, NEWCOMER | {"password": "short"}).text
    assert "Null characters" in client.post(link, NEWCOMER | {"name": "a\0"}).text
    assert User.objects.count() == 1
    assert client.post(link, NEWCOMER | {"name": "<>"}).status_code == 302


def test_only_its_own_admins(world, elsewhere):
    url = world.url("member-invitations")
    assert_only("admins", world, elsewhere, url, email="a@example.com", roles="admin")
    invite(world)
    invitation = Invitation.objects.get()
    assert world.reviewer.browser.get(url).status_code == 403
    assert_only("admins", world, elsewhere, world.url("uninvite", invitation.id))
    assert send(elsewhere.admin, elsewhere.url("uninvite", invitation.id)).status_code == 404
