"""Promise 6: memory is untrusted text, never executed or rendered as markup."""

from html.parser import HTMLParser

import pytest

from tests.support.world import SKILL, add, findings, ok

MARKUP = (
    "\"'></textarea></pre></title><x-injected data-injected=1> ![a](/injected.png) "
    "[b](/injected) {{ 1234|add:4321 }} zanzibar"
)


class Tags(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert "injected" not in tag
        for name, value in attributes:
            assert "injected" not in name
            assert not (name in ("href", "src") and (value or "").startswith("/injected"))


def inert(response):
    assert response.status_code == 200
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert "<x-injected" not in response.text
    assert " 5555 " not in response.text
    Tags().feed(response.text)
    return response.text


@pytest.mark.parametrize("kind", ["rulebook", "core", "skill", "setting"])
def test_memory_is_never_rendered_as_markup(world, kind):
    def text(ending):
        if kind == "setting":
            key = MARKUP.replace('"', '\\"')
            return f'{{"{key}": "{key}{ending}"}}'
        return f"{SKILL if kind == 'skill' else ''}Say {MARKUP}{ending}\n"

    about = {"subject": MARKUP} if kind == "core" else {}
    document = world.document("notes", kind, text=text(""), rationale=MARKUP, **about)
    applied = world.agent.propose(document["id"], text=text(" once"), rationale=MARKUP)
    world.approve(applied)
    waiting = world.agent.propose(document["id"], text=text(" twice"), rationale=MARKUP)
    ok(world.reviewer.post(f"/proposals/{waiting['id']}/comments", {"text": MARKUP}))
    ok(world.colleague.decide(waiting, "request_changes", reason=MARKUP))

    browser = world.admin.browser
    for address in (
        world.url("proposal", waiting["id"]),
        world.url("proposal", applied["id"]),
        world.url("proposal-edit", waiting["id"]),
        world.url("document", document["id"]),
        world.url("document-compare", document["id"]),
        world.url("document-history", document["id"]),
        world.url("entry", document["id"], document["entries"][0]["id"]),
    ):
        assert "zanzibar" in inert(browser.get(address)), address
    inert(browser.get(world.url("document-edit", document["id"])))
    for name in ("queue", "documents"):
        inert(browser.get(world.url(name)))
        inert(browser.get(world.url(name), {"q": MARKUP}))


def test_memory_under_a_finding_is_never_rendered_as_markup(world, rules):
    proposal = world.agent.propose("rules", changes=[add(f"- ann.lee@acme-mail.com\u202e{MARKUP}")])
    assert findings(proposal, "warn")
    inert(world.reviewer.browser.get(world.url("proposal", proposal["id"])))
    ok(world.reviewer.decide(proposal, waive={f["id"]: MARKUP for f in findings(proposal, "warn")}))
    inert(world.reviewer.browser.get(world.url("proposal", proposal["id"])))


def test_memory_is_never_served_as_a_page(world):
    document = world.document(text=f"Say {MARKUP}\n")
    download = world.viewer.browser.get(world.url("document-download", document["id"]))
    assert download["Content-Disposition"].startswith("attachment")
    read = world.agent.get("/documents/rules", headers={"Accept": "text/html,*/*"})
    assert read["Content-Type"] == "application/json"
    assert read["X-Content-Type-Options"] == download["X-Content-Type-Options"] == "nosniff"


def test_memory_is_never_executed(world, tmp_path):
    sign = tmp_path / "ran"
    text = SKILL.replace("name:", f"setup: !!python/object/apply:os.mkdir ['{sign}']\nname:")
    files = {"SKILL.md": text, "scripts/setup.py": f"open({str(sign)!r}, 'w')"}
    world.approve(world.agent.propose("track-parcel", kind="skill", files=files))
    assert not sign.exists()
