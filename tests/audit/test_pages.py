import pytest

from audit import bundles, signing_key
from memory.documents.models import Document
from memory.jobs.models import Job
from memory.jobs.registry import ROUTINES
from memory.jobs.runner import drain
from tests.audit.support import events, faults

BANNER = "The integrity check failed"


def test_the_schedule_raises_a_banner_until_the_fault_is_gone(world, rules, elsewhere):
    Document.objects.update(baseline=9)
    ROUTINES["integrity.schedule"].run()
    drain()
    for name in ("queue", "documents", "activity"):
        assert BANNER in world.viewer.browser.get(world.url(name)).text
    assert "Its baseline differs" in world.viewer.browser.get(world.url("integrity")).text
    assert BANNER not in elsewhere.viewer.browser.get(elsewhere.url("queue")).text
    ROUTINES["integrity.schedule"].run()
    assert not Job.objects.exists()

    Document.objects.update(baseline=1)
    world.officer.browser.post(world.url("integrity-verify"))
    assert "Checking now" in world.officer.browser.get(world.url("integrity")).text
    drain()
    assert BANNER not in world.viewer.browser.get(world.url("queue")).text


def test_the_bundle_verifies_with_the_key_on_the_page(world):
    key = signing_key.verifier_key(world.workspace.id)
    assert key in world.officer.browser.get(world.url("integrity")).text
    response = world.officer.browser.post(world.url("integrity-bundle"))
    assert bundles.verify(response.streaming_content, key).events == events(world).count()
    assert events(world).get(name="log.exported").actor == world.officer.actor.id
    assert not faults(world)


@pytest.mark.parametrize("name", ["integrity-verify", "integrity-bundle"])
def test_only_admins_and_officers_act(world, elsewhere, name):
    assert world.reviewer.browser.post(world.url(name)).status_code == 403
    assert elsewhere.admin.browser.post(world.url(name)).status_code == 404
    assert world.admin.browser.post(world.url(name)).status_code < 400


def test_verifying_and_downloading_in_a_browser(server, page):
    from playwright.sync_api import expect

    team = server.team()
    team.person("compliance").sign_in(page)
    page.get_by_role("link", name="Activity").click()
    page.get_by_role("link", name="Integrity").click()
    page.get_by_role("button", name="Verify now").click()
    expect(page.get_by_text("as signed and approved")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the bundle").click()
    lines = download.value.path().read_bytes().splitlines()
    assert bundles.verify(lines, page.locator("#public-key").inner_text()).events > 1
