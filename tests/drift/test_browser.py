from playwright.sync_api import expect

from tests.support.world import RULES, add


def test_a_point_shows_its_value_and_opens_its_proposal(server, page):
    team = server.team()
    agent, reviewer = team.agent(), team.person("reviewer")
    document = team.document(agent, text=RULES)
    applied = team.approve(agent.propose("rules", changes=[add("- Sign every reply.")]))
    reviewer.sign_in(page)
    home = page.url

    page.goto(f"{home}documents/{document['id']}/drift")
    legend, plot = page.locator("#gdi .legend"), page.locator("#gdi .u-over")
    gdi = reviewer.read("/documents/rules/drift")["gdi"]
    expect(legend).to_contain_text(f"From the signed-off version{gdi:.3f}")
    plot.hover(position={"x": 10, "y": 50})
    expect(legend).to_contain_text("From the signed-off version0.000")
    plot.click(position={"x": plot.bounding_box()["width"] - 10, "y": 50})
    expect(page).to_have_url(f"{home}proposals/{applied['id']}")

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{home}drift/oversight")
    expect(page.locator("#time canvas")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_dashboards_are_accessible(server, page, axe):
    team = server.team()
    team.set_policy(label_share=1)
    agent = team.agent()
    document = team.document(agent, text=RULES)
    run = agent.post("/runs").json()
    agent.post(f"/runs/{run['id']}/outcomes", {"score": 1, "source": "test"})
    team.person("reviewer").sign_in(page)
    home = page.url
    for path in ("", f"/agents/{agent.id}", "/oversight", "/scoring"):
        page.goto(f"{home}drift{path}")
        assert axe(page) == []
    for path in ("", "/settings", "/more", "/cases"):
        page.goto(f"{home}agents/{agent.id}{path}")
        assert axe(page) == []
    page.goto(f"{home}documents/{document['id']}/credit")
    assert axe(page) == []
