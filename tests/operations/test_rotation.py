import pytest
from allauth.mfa import utils as mfa
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.core.management import CommandError, call_command

from governance.evaluation.models import Endpoint
from governance.notifications.models import Channel
from memory.web.encryption import decrypt, encrypt
from memory.workspaces.actions import keys
from tests.support.world import Caller


def store_secrets(world):
    user, workspace = world.admin.holder.user, world.workspace
    TOTP.activate(user, "totp")
    RecoveryCodes.activate(user)
    Endpoint.objects.create(workspace=workspace, seconds=30, encrypted_secret=encrypt("endpoint"))
    encrypted = {f"encrypted_{name}": encrypt(name) for name in ("url", "secret", "old_secret")}
    Channel.objects.create(workspace=workspace, **encrypted)


def read_secrets():
    channel = Channel.objects.values_list(
        "encrypted_url", "encrypted_secret", "encrypted_old_secret"
    ).get()
    return [
        *map(decrypt, [Endpoint.objects.get().encrypted_secret, *channel]),
        mfa.decrypt(Authenticator.objects.get(type="totp").data["secret"]),
        Authenticator.objects.get(type="recovery_codes").wrap().get_unused_codes(),
    ]


def test_secrets_and_sessions_outlive_the_servers_key(world, settings, capsys):
    store_secrets(world)
    before, browser, queue = read_secrets(), world.reviewer.browser, world.url("queue")
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new", [settings.SECRET_KEY]
    assert read_secrets() == before
    assert browser.get(queue).status_code == 200

    call_command("rekey", "--json")
    assert capsys.readouterr().out == '{"encrypted": 6}\n'
    settings.SECRET_KEY_FALLBACKS = []
    assert read_secrets() == before
    assert browser.get(queue).status_code == 200


def test_what_no_key_opens_is_named_and_left_as_it_is(world, settings):
    store_secrets(world)
    before, old = read_secrets(), settings.SECRET_KEY
    settings.SECRET_KEY = "new"
    with pytest.raises(CommandError, match=r"2 in mfa\.Authenticator\.data"):
        call_command("rekey")
    settings.SECRET_KEY = old
    assert read_secrets() == before


def test_an_agents_keys_overlap_until_the_old_one_is_revoked(world):
    old = world.agent
    old_id = old.holder.keys.get().id
    new = Caller(old.holder, keys.issue_key(world.operator, "support"))
    assert [each.get("/status").status_code for each in (old, new)] == [200, 200]
    keys.revoke_key(world.operator, old_id)
    assert [each.get("/status").status_code for each in (old, new)] == [401, 200]
