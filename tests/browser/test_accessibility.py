"""axe-core on one of every page that can be reached by links from the sample workspace."""

import re
from collections import deque
from urllib.parse import parse_qs, urldefrag, urlsplit

from django.urls import Resolver404, resolve

from tests.support.forms import use_sign_in_link

#: Swagger UI's own markup is not ours to mend.
NOT_OURS = {"api-reference"}
MUST_BE_REACHED = {"queue", "proposal", "queue-approve", "document", "policy", "request", "run"}


def kind_of(url):
    """Pages count as the same if they have one route and tab. Proposals vary too much for that."""
    parts = urlsplit(url)
    try:
        name = resolve(parts.path).url_name
    except Resolver404:
        return None
    variant = parts.path if name == "proposal" else parse_qs(parts.query).get("tab", [""])[0]
    return None if name in NOT_OURS or not name or name.endswith("download") else (name, variant)


def settled_width(page, wanted):
    """Charts and tables refit a frame or two after the window does."""
    for _ in range(50):
        if (width := page.evaluate("document.documentElement.scrollWidth")) <= wanted:
            break
        page.wait_for_timeout(100)
    return width


def test_no_page_has_a_serious_violation_light_or_dark(installation, axe, page):
    server = installation.start("--sample").server
    link = server.wait_until(lambda: re.search(r"http\S+/sign-in/\S+", server.output), "the link")
    roles = "--workspace", "sample", "--role", "compliance", "--token"
    token = installation.json("user", "create", "officer", *roles)["token"]
    installation.http.post(
        f"{installation.url}/api/v1/subject-requests",
        json={"type": "access", "subject": "simulated-01"},
        headers={"Authorization": f"Bearer {token}"},
    ).raise_for_status()
    violations, seen = {}, set()

    def check(kind):
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            # Only the colours differ in the dark.
            if found := axe(
                page, only=["color-contrast", "link-in-text-block"] * (scheme == "dark")
            ):
                violations[*kind, scheme] = found
        desktop = page.viewport_size
        page.set_viewport_size({"width": 390, "height": 800})
        if (width := settled_width(page, 390)) > 390:
            violations[*kind, "phone"] = f"It scrolls sideways, to {width} px."
        page.set_viewport_size(desktop)

    page.goto(installation.url)
    check(("signed out", ""))
    use_sign_in_link(page, link[0])
    waiting = deque([page.url])
    while waiting:
        kind = kind_of(url := waiting.popleft())
        is_enough = kind and sum(name == kind[0] for name, _ in seen) >= 4
        if kind is None or kind in seen or is_enough:
            continue
        seen.add(kind)
        headers = page.request.get(url).headers
        if "text/html" in headers.get("content-type", "") and "content-disposition" not in headers:
            page.goto(url)
            check(kind)
            links = page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)")
            waiting += [urldefrag(each).url for each in links if each.startswith(installation.url)]

    assert violations == {}
    assert {name for name, _ in seen} >= MUST_BE_REACHED
