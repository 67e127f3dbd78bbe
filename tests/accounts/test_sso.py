"""Through the real redirect flow, against a provider on loopback."""

import pytest
import requests
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from audit.models import Event
from memory.accounts.actions import groups, invitations
from memory.workspaces.actions import members, workspaces
from memory.workspaces.models import User
from mnemogate.config import sso
from tests.accounts.support import code, give_app, roles, settled, signed_in, try_password
from tests.support.commands import run
from tests.workspaces.support import assert_only, last_event, send

VERIFIED = {"email": "ann@example.com", "email_verified": True}


@pytest.fixture
def arrive(db, issuer, settings):
    named = {"ISSUER": issuer, "CLIENT_ID": "mnemogate", "CLIENT_SECRET": "secret"}
    settings.SSO = sso.provider_in({f"MNEMOGATE_OIDC_{k}": v for k, v in named.items()})
    settings.SOCIALACCOUNT_PROVIDERS = sso.for_allauth(settings.SSO)

    def through_the_provider(sub="1", client=None, form=None, answer=None, **claims):
        client = client or Client()
        claims = {"preferred_username": "ann"} | claims
        requests.put(f"{issuer}/users/{sub}", json=claims, timeout=10).raise_for_status()
        onward = client.post("/sso", form or {}).context["onward"]
        assert "code_challenge=" in onward
        back = requests.post(onward, answer or {"sub": sub}, allow_redirects=False, timeout=10)
        return client.get(back.headers["Location"])

    return through_the_provider


def test_groups_give_and_take_roles_in_each_workspace(world, elsewhere, arrive):
    send(world.admin, world.url("member-groups"), group="staff", roles="viewer")
    assert last_event() == ("member.group_mapped", world.admin.holder.user_id)
    groups.map_group(world.operator, "leads", ["reviewer"])
    groups.map_group(elsewhere.operator, "leads", ["admin"])
    browser = arrive(groups=["staff", "leads"], **VERIFIED).client
    ann = signed_in(browser)
    assert (ann.username, ann.email) == ("ann", "ann@example.com")
    assert (roles(world, ann), roles(elsewhere, ann)) == (["reviewer", "viewer"], ["admin"])
    arrive(groups="staff")
    assert (roles(world, ann), roles(elsewhere, ann)) == (["viewer"], [])
    assert browser.get(elsewhere.url("queue")).status_code == 404
    assert Event.objects.get(name="member.removed").data == {"cause": "groups"}
    assert SocialAccount.objects.get().extra_data == {}
    workspaces.delete_workspace(world.operator)


def test_a_rule_that_is_removed_takes_only_what_it_gave(world, arrive):
    groups.map_group(world.operator, "staff", ["reviewer"])
    ann = signed_in(arrive(groups=["staff"]).client)
    members.add_member(world.operator, "ann", ["compliance"])
    send(world.admin, world.url("group-remove", world.workspace.group_rules.get().id))
    arrive(groups=["staff"])
    assert roles(world, ann) == ["compliance"]


def test_groups_that_the_provider_leaves_out_take_no_role_and_give_none(world, arrive):
    too_many = {
        "_claim_names": {"groups": "src1"},
        "_claim_sources": {"src1": {"endpoint": "https://graph.example/getMemberObjects"}},
    }
    groups.map_group(world.operator, "leads", ["admin"])
    assert "did not list your groups" in arrive(**too_many).text
    arrive(groups=["leads"])
    ann = signed_in(arrive(**too_many).client)
    assert roles(world, ann) == ["admin"]
    assert Event.objects.filter(name="member.groups_unknown").count() == 1
    arrive(_claim_names={"address": "src1"})
    assert roles(world, ann) == []


@pytest.mark.parametrize("said", [True, "1", "True"])
def test_entra_verifies_an_address_with_a_claim_of_its_own(world, arrive, said):
    groups.map_group(world.operator, "staff", ["viewer"])
    browser = arrive(groups=["staff"], email="ann@example.com", xms_edov=said).client
    assert signed_in(browser).email == "ann@example.com"


def test_there_is_no_open_sign_up(world, arrive):
    assert arrive(groups=["staff", {"a": 1}, "\0"], **VERIFIED).status_code == 403
    assert not User.objects.exists()
    link = invitations.invite(world.operator, "ann@example.com", ["viewer"])
    path = link[link.index("/join") :]
    answer = arrive(form={"next": path}, **VERIFIED)
    answer.client.post(answer.url)
    assert roles(world, signed_in(answer.client)) == ["viewer"]


@pytest.mark.parametrize(
    "verified",
    [
        {},
        {"email_verified": False},
        {"email_verified": "false"},
        {"xms_edov": "0"},
        {"email_verified": False, "xms_edov": True},
    ],
)
def test_an_unverified_address_or_a_name_links_nothing(world, arrive, verified):
    ann = settled(world.admin)
    groups.map_group(world.operator, "staff", ["viewer"])
    claims = {"email": ann.email, "preferred_username": ann.username, "groups": ["staff"]}
    newcomer = signed_in(arrive(**claims, **verified).client)
    assert (newcomer == ann, newcomer.email, roles(world, newcomer)) == (False, "", ["viewer"])


def test_a_verified_address_links_once_and_the_second_factor_still_applies(world, arrive):
    ann = settled(world.admin)
    give_app(ann)
    browser = arrive(**VERIFIED).client
    assert signed_in(browser) is None
    browser.post("/code", {"code": code()})
    assert signed_in(browser) == ann
    assert arrive(sub="2", **VERIFIED).status_code == 409


def test_connecting_ends_the_password_but_not_the_operators_link(world, arrive, client):
    ann = settled(world.admin)
    try_password(ann, client=client)
    assert arrive(client=client, form={"process": "connect"}).url == "/account"
    assert signed_in(arrive().client) == ann
    assert arrive(client=world.viewer.browser, form={"process": "connect"}).status_code == 409
    assert try_password(ann).status_code == 403
    link = run("user", "link", ann, "--workspace", "acme")["sign_in_url"]
    assert signed_in(Client().post(link).client) == ann
    world.person("deputy", "admin")
    members.anonymise(world.operator, ann.id)
    assert not SocialAccount.objects.exists()


def test_failures_are_told_plainly(arrive, client, settings, issuer):
    assert "cancelled" in arrive(answer={"action": "deny"}).text
    assert client.get("/sso/callback?code=a&state=b").status_code == 403
    app = settings.SOCIALACCOUNT_PROVIDERS["openid_connect"]["APPS"][0]
    app["settings"]["server_url"] = f"{issuer}/nothing"
    assert "did not answer" in client.post("/sso").text
    settings.SSO = None
    assert client.post("/sso").status_code == 404


def test_only_admins_map_groups(world, elsewhere):
    url = world.url("member-groups")
    assert_only("admins", world, elsewhere, url, group="staff", roles="admin")
    assert world.reviewer.browser.get(url).status_code == 403
    assert send(world.admin, url, group=" ", roles="admin").status_code == 400


@pytest.mark.parametrize("address", ["http://id.example.com", "id.example.com", "https://["])
def test_the_issuer_must_be_https(address):
    with pytest.raises(ImproperlyConfigured, match="https://"):
        sso.provider_in({"MNEMOGATE_OIDC_ISSUER": address, "MNEMOGATE_OIDC_CLIENT_ID": "a"})
