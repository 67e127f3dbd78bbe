"""A real server with two web processes, a mail server and an identity provider."""

import email
import email.policy
import re

import httpx
import pytest
from aiosmtpd.controller import Controller
from playwright.sync_api import expect

from tests.accounts.support import PASSWORD, code
from tests.support.installation import ON_SERVICES, wait_for
from tests.support.live import Server
from tests.support.loopback import free_port


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def next_link(self, site):
        wait_for(lambda: len(self), "mail")
        return re.search(rf"{re.escape(site.url)}/\S+", self.pop().get_content())[0]


@pytest.fixture(scope="module")
def inbox():
    inbox, port = Inbox(), free_port()
    inbox.url = f"smtp://127.0.0.1:{port}"
    smtp = Controller(inbox, hostname="127.0.0.1", port=port)
    smtp.start()
    yield inbox
    smtp.stop()


@pytest.fixture(scope="module")
def site(issuer, tmp_path_factory, migrated, inbox):
    url = f"http://127.0.0.1:{free_port()}"
    environment = {
        "MNEMOGATE_URL": url,
        "MNEMOGATE_SMTP": inbox.url,
        "MNEMOGATE_OIDC_ISSUER": issuer,
        "MNEMOGATE_OIDC_CLIENT_ID": "mnemogate",
        "MNEMOGATE_OIDC_CLIENT_SECRET": "secret",
        "MNEMOGATE_OIDC_NAME": "Example ID",
    }
    with Server(tmp_path_factory.mktemp("site"), migrated, **environment) as running:
        running.url = url
        yield running.start("--processes", "2" if ON_SERVICES else "1")


@pytest.fixture
def check(axe):
    def at(page, heading):
        expect(page.get_by_role("heading", name=heading, level=1)).to_be_visible()
        assert axe(page) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return at


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_from_invitation_to_removal(site, inbox, new_page, check, console_errors):
    team = site.team()
    admin, ann = new_page(), new_page(color_scheme="dark", viewport={"width": 390, "height": 800})
    team.person("admin").sign_in(admin)
    admin.goto(team.url + "members")
    check(admin, "Settings")
    admin.get_by_role("link", name="Invite people").click()
    admin.get_by_label("E-mail address").fill("ann@example.com")
    admin.get_by_label("Reviewer").check()
    press(admin, "Send invitation")
    expect(admin.get_by_text("on its way")).to_be_visible()
    check(admin, "Invitations")

    team.set_policy(second_factor_required=True)
    ann.goto(inbox.next_link(site))
    check(ann, "Join")
    ann.get_by_label("Your name").fill("Ann")
    ann.get_by_label("Password").fill(PASSWORD)
    press(ann, "Join")
    check(ann, "Add a second factor")
    assert ann.get_by_alt_text("QR code").evaluate("(image) => image.naturalWidth")
    ann.get_by_label("Authenticator code").fill(code(ann.locator(".secret").inner_text()))
    press(ann, "Turn on")
    check(ann, "Recovery codes")
    spare = ann.locator(".secret").inner_text().split()[0]
    ann.get_by_role("link", name="Continue").click()
    expect(ann).to_have_url(re.compile(team.url))
    ann.goto(f"{site.url}/account")
    check(ann, "Your account")

    ann.context.clear_cookies()
    ann.goto(f"{site.url}/reset")
    check(ann, "Reset your password")
    ann.get_by_label("E-mail address").fill("ann@example.com")
    press(ann, "Mail me a link")
    check(ann, "Sign in")
    ann.goto(inbox.next_link(site))
    check(ann, "Choose a password")
    for field in ann.get_by_label("New password").all():
        field.fill(PASSWORD + "!")
    press(ann, "Save password")
    ann.get_by_label("User name or e-mail address").fill("ann@example.com")
    ann.get_by_label("Password").fill(PASSWORD + "!")
    press(ann, "Sign in")
    check(ann, "Enter your code")
    ann.get_by_label("Code").fill(spare)
    press(ann, "Sign in")
    expect(ann).to_have_url(re.compile(team.url))

    team.set_policy()
    ann.goto(f"{site.url}/account")
    admin.goto(team.url + "members?q=ann")
    admin.get_by_role("link", name="ann-").click()
    admin.on("dialog", lambda dialog: dialog.accept())
    press(admin, "Remove member")
    expect(admin.get_by_text("The member is removed")).to_be_visible()
    ann.get_by_role("button", name="token").click()
    expect(ann.get_by_role("alert")).to_contain_text("not a member")
    ann.close()
    # The browser logs that refusal, and those of the badge's polls while a code was due.
    refused = re.compile("404.*/tokens|403.*/waiting")
    console_errors[:] = [each for each in console_errors if not refused.search(each)]


def test_single_sign_on_under_the_content_security_policy(site, issuer, page, check):
    team = site.team()
    team.person("admin").sign_in(page)
    page.goto(team.url + "groups")
    page.get_by_label("Group, exactly").fill("staff")
    page.get_by_label("Viewer", exact=True).check()
    press(page, "Save group")
    expect(page.get_by_text("Saved.")).to_be_visible()
    check(page, "Groups")

    page.context.clear_cookies()
    site.http.put(f"{issuer}/users/bob", json={"name": "Bob", "groups": ["staff"]})
    # The provider's page takes its style sheet from the internet.
    page.route(re.compile("^https:"), lambda route: route.fulfill(content_type="text/css"))
    page.goto(team.url + "members")
    press(page, "Sign in with Example ID")
    page.locator("input[name=sub]").fill("bob")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="bob", exact=True)).to_be_visible()


@pytest.mark.services
def test_a_limit_holds_across_connections_and_processes(site):
    token = "a" * 32

    def ask():
        form = {"email": "nobody@example.com", "csrfmiddlewaretoken": token}
        cookies = {"mnemogate_csrf": token}
        return httpx.post(f"{site.url}/reset", data=form, cookies=cookies, trust_env=False)

    assert [ask().status_code for _ in range(7)] == [302] * 3 + [429] * 4
