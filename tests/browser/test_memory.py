from playwright.sync_api import expect

from tests.records.support import found, start, write

LESSON = "The shop closes at six."


def test_from_the_quarantine_to_a_rule_and_back_to_its_source(server, page):
    team = server.team(solo=True)
    agent, reviewer = team.agent(), team.person("reviewer")
    write(agent, LESSON, subject=None, source="web")
    reviewer.sign_in(page)

    page.get_by_role("link", name="Memory").click()
    page.get_by_role("link", name="Quarantine").click()
    page.get_by_role("button", name="Release").click()
    expect(page.get_by_text("Nothing is in quarantine")).to_be_visible()
    assert found(agent, "shop") == [LESSON]

    page.get_by_role("link", name="Records").click()
    page.get_by_label("Select this episode").check()
    page.get_by_role("button", name="Promote the selected").click()
    page.get_by_label("Why").fill("Customers keep asking.")
    page.get_by_role("button", name="Propose").click()

    evidence = page.locator("#evidence")
    expect(evidence).to_contain_text(LESSON)
    expect(evidence).to_contain_text("Anyone could have planted it.")
    evidence.get_by_role("textbox").fill("It is our own site.")
    for box in page.locator("[name=read]").all():
        box.check()
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(page.locator("#status")).to_have_text("Applied")

    assert start(agent, query="When do you close?")["system"] == f"- {LESSON}\n"
    page.goto(f"{team.url}runs")
    page.get_by_role("link", name="When do you close?").click()
    page.get_by_role("searchbox").fill("We close at six")
    page.get_by_role("button", name="Find").click()
    expect(page.get_by_text(f"approved by {reviewer.name}")).to_be_visible()
    page.get_by_role("link", name="a record from web").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Episode remembered by support")


def test_back_and_filters_keep_a_search(team, agent, reviewer, page):
    write(agent, "A red tent.")
    write(agent, "A tent for two.", key="wants")
    write(agent, "A stove.")
    page.goto(f"{team.url}memory")
    page.get_by_role("searchbox").fill("tent")
    page.get_by_role("button", name="Find").click()
    rows = page.locator(".rows > li")
    expect(rows).to_have_count(2)

    page.get_by_label("Kind").select_option("fact")
    expect(rows).to_have_count(1)
    assert "tent" not in page.url
    page.get_by_role("link", name="Open this fact").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Fact remembered")
    page.go_back()
    expect(rows).to_contain_text(["A tent for two."])
    page.go_back()
    expect(rows).to_have_count(2)
    expect(page.get_by_label("Kind")).to_have_value("")
    page.reload()
    expect(page.get_by_role("searchbox")).to_have_value("tent")


def test_reflecting_on_a_phone_keeps_the_readers_place(team, agent, reviewer, page):
    page.set_viewport_size({"width": 390, "height": 400})
    page.goto(f"{team.url}agents/{agent.id}/reflection")
    button = page.get_by_role("button", name="Reflect now")
    button.click()
    expect(page.get_by_text("Nothing was proposed.")).to_be_visible()
    expect(button).to_be_in_viewport()
    expect(button).to_be_focused()
