"""``python -m docs.screenshots`` retakes the manual's pictures, from a fresh sample."""

import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from tests.support.forms import use_sign_in_link
from tests.support.installation import Installation

FOLDER = Path(__file__).parent / "images"
#: The links that lead to each page from the queue, by some of their words.
WAYS = {
    "queue": [],
    "review": ["Never issue a refund"],
    "agent": ["Agents", "simulated-billing"],
    "incident": ["Memory", "Incidents", "Refunds went to"],
    "privacy-request": ["Compliance", "Erasure"],
}


def retake(page: Page, link: str) -> None:
    use_sign_in_link(page, link)
    queue = page.url
    for name, links in WAYS.items():
        page.goto(queue)
        for words in links:
            page.get_by_role("link", name=words).first.click()
        page.wait_for_load_state("networkidle")
        # A bar with no value stands in for work that has not ended.
        page.locator("progress:not([value])").wait_for(state="detached")
        page.screenshot(path=FOLDER / f"{name}.png")


def main() -> None:
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell")
    with TemporaryDirectory() as folder, Installation(Path(folder)) as server:
        server.start("--sample")
        link = server.server.wait_until(
            lambda: re.search(r"http\S+/sign-in/\S+", server.server.output), "the sign-in link"
        )
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=chromium or shutil.which("chromium")
            )
            retake(browser.new_page(viewport={"width": 1200, "height": 720}), link[0])


if __name__ == "__main__":
    main()
