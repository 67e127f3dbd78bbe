from playwright.sync_api import expect


def test_an_admin_sets_up_a_channel_and_sees_why_it_fails(server, page, receiver):
    """The shared server may call no private address, the receiver's included."""
    server.team().person("admin").sign_in(page)
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Channels").click()
    page.get_by_label("Name", exact=True).fill("Pager")
    page.get_by_label("Format").select_option("webhook")
    page.get_by_label("Address").fill(f"{receiver.url}/hook")
    page.get_by_role("button", name="Add the channel").click()
    expect(page.locator(".secret")).to_contain_text("whsec_")

    page.get_by_role("link", name="Open Pager").click()
    page.get_by_role("button", name="Send a test").click()
    expect(page.locator("#tested")).to_contain_text("MNEMOGATE_PRIVATE_ENDPOINTS")
    expect(page.locator(".secret")).to_have_count(0)

    page.get_by_role("link", name="Delivery log").click()
    page.get_by_role("button", name="Send again").click()
    expect(page.get_by_text("It will be sent again.")).to_be_visible()
    assert not receiver.calls
