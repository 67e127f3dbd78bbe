"""Pressing a page's button, from a browser or from a plain HTTP client."""

import re
from typing import Any

import httpx


def submit(client: httpx.Client, url: str, **fields: str) -> httpx.Response:
    """Open a page, post its form back to it, and follow where that leads."""
    form = client.get(url).raise_for_status()
    token = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', form.text)[0]
    data = fields | {"csrfmiddlewaretoken": token}
    return client.post(url, data=data, headers={"Referer": url}, follow_redirects=True)


def use_sign_in_link(browser: Any, link: str) -> Any:
    """``browser`` is a Playwright page, or an httpx client, which is given the page it lands on."""
    if not hasattr(browser, "goto"):
        return submit(browser, link)
    browser.goto(link)
    with browser.expect_navigation():
        browser.get_by_role("button", name="Sign in as").click()
    return None
