from datetime import timedelta

from django.test import Client
from django.utils import timezone

from memory.accounts.models import CacheEntry
from tests.accounts.support import code, give_app, settled, try_password
from tests.workspaces.support import send


def test_guesses_at_one_name_stop_whatever_their_address_or_host(world):
    ann = settled(world.viewer)
    for number in range(5):
        assert try_password(ann, "wrong", REMOTE_ADDR=f"192.0.2.{number}").status_code == 200
    refused = try_password(ann, headers={"Host": "localhost:9"})
    assert (refused.status_code, "too many attempts" in refused.text) == (429, True)
    assert "192.0.2" not in str(list(CacheEntry.objects.values()))
    CacheEntry.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert try_password(ann).url == "/"


def test_a_client_is_known_by_what_the_proxy_says_not_by_what_it_claims(db, settings):
    def guess(number, chain):
        return try_password(f"n{number}", headers={"X-Forwarded-For": chain}).status_code

    assert [guess(n, f"192.0.2.{n}") for n in range(11)][-2:] == [200, 429]
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    assert [guess(n, f"192.0.2.{n}, 198.51.100.1") for n in range(11)][-2:] == [200, 429]
    assert guess(0, "198.51.100.2") == 200
    assert guess(0, "nonsense") == 429, "it falls back on the connection's address"


def test_codes(world, client):
    give_app(settled(world.viewer))
    for _ in range(5):
        try_password("viewer-acme", client=client)
        assert client.post("/code", {"code": "wrong"}).status_code == 200
    assert client.post("/code", {"code": code()}).status_code == 429


def test_resets(db, outbox):
    answers = [Client().post("/reset", {"email": "nobody@example.com"}) for _ in range(4)]
    assert [each.status_code for each in answers] == [302, 302, 302, 429]


def test_invitations(world, client, settings):
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | {"invite": "1/h/user"}
    url, form = world.url("member-invitations"), {"email": "a@example.com", "roles": "viewer"}
    assert [send(world.admin, url, **form).status_code for _ in range(2)] == [200, 429]
    assert [client.post("/join/guess").status_code for _ in range(11)][-2:] == [404, 429]
