import re

import pytest
from playwright.sync_api import expect

from tests.support.world import RULES, SKILL, add, replace


def open_review(page, team, proposal):
    page.goto(f"{team.url}proposals/{proposal['id']}")


def approve_button(page):
    return page.get_by_role("button", name="Approve", exact=True)


@pytest.mark.parametrize(
    ("name", "kind", "text"),
    [
        ("rules", "rulebook", RULES),
        ("persona", "core", "You are Wren.\n\nBe warm and brief.\n"),
        ("track-parcel", "skill", SKILL),
    ],
    ids=["rulebook", "core", "skill"],
)
def test_propose_review_approve_and_read_back(server, page, name, kind, text):
    team = server.team(solo=True)
    agent = team.agent()
    team.person("reviewer").sign_in(page)

    def review(content, **body):
        content = {"files": {"SKILL.md": content}} if kind == "skill" else {"text": content}
        agent.propose(name, **content, **body)
        page.goto(team.url)
        page.get_by_role("link", name=re.compile(name)).click()
        page.wait_for_url("**/proposals/*")
        expect(approve_button(page)).to_be_enabled()
        for box in page.locator("[name=read]").all():
            box.check()
        for waiver in page.get_by_label("Reason to waive").all():
            waiver.fill("Expected.")

    review(text, kind=kind)
    assert agent.get(f"/documents/{name}").status_code == 404
    approve_button(page).click()
    expect(page.locator("#status")).to_have_text("Applied")
    assert agent.read(f"/documents/{name}")["text"] == text

    edited = text.removesuffix(".\n") + ", kindly.\n"
    review(edited)
    expect(page.locator("ins").last).to_contain_text("kindly")
    approve_button(page).click()
    expect(page.get_by_role("link", name="version 2")).to_be_visible()
    assert agent.read(f"/documents/{name}")["text"] == edited


def test_the_keyboard_clears_a_queue_and_no_single_key_decides(page, team, agent, rules, reviewer):
    warned = agent.propose("rules", changes=[add("- Copy in pat@acme-mail.com.")])
    good = agent.propose("rules", changes=[add("- Spell out dates.")])
    bad = agent.propose("rules", changes=[add("- Answer in rhyme.")])
    page.goto(team.url)
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator(".change")).to_be_focused()

    page.keyboard.press("Enter")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#chord-hint")).to_contain_text("First press")
    page.keyboard.press("a")
    expect(page.get_by_label("Reason to waive")).to_be_focused()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".finding [role=alert]")).to_contain_text("needs a reason")
    page.keyboard.type("A shared mailbox.")
    page.keyboard.press("Enter")
    assert agent.settled(warned)["decisions"] == []
    page.keyboard.press("Control+Enter")

    page.wait_for_url(f"**/{good['id']}")
    page.keyboard.press("a")
    page.keyboard.press("Control+Enter")
    page.wait_for_url(f"**/{bad['id']}")
    page.keyboard.press("r")
    page.keyboard.type("No verse.")
    page.keyboard.press("Control+Enter")

    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    assert [agent.settled(each)["status"] for each in (warned, good, bad)] == [
        "applied",
        "applied",
        "rejected",
    ]
    assert agent.settled(bad)["decisions"][0]["reason"] == "No verse."


def test_comment_edit_then_approve(page, team, agent, rules, reviewer):
    changes = [replace(rules, "by name", "- Greet the customer by nickname.")]
    open_review(page, team, agent.propose("rules", changes=changes))
    page.locator("#reason").fill("Kept through redraws.")
    change = page.locator(".change")
    change.get_by_role("button", name="Comment").click()
    change.get_by_label("Comment").fill("Too familiar.")
    page.keyboard.press("Control+Enter")
    expect(change.locator(".prose")).to_have_text("Too familiar.")
    expect(page.locator("#reason")).to_have_value("Kept through redraws.")

    change.get_by_role("button", name="Edit").click()
    page.get_by_label("Corrected text").fill("- Greet the customer by first name.")
    page.get_by_role("button", name="Save as a new revision").click()
    expect(page.locator("ins")).to_contain_text("first")
    # Nothing is reloaded here: the button wakes when the checks finish.
    approve_button(page).click()
    expect(page.locator("#status")).to_have_text("Applied")
    assert "- Greet the customer by first name.\n" in agent.read("/documents/rules")["text"]


def test_approving_an_outdated_page_shows_the_new_revision(page, team, agent, rules, reviewer):
    proposal = agent.propose("rules", changes=[add("- Thank the customer.")])
    open_review(page, team, proposal)
    page.locator("#reason").fill("Polite.")
    body = {"base_version": 1, "rationale": "Again.", "changes": [add("- Mock the customer.")]}
    agent.settled(agent.post(f"/proposals/{proposal['id']}/revisions", body).json())

    expect(page.get_by_role("alert")).to_contain_text("Revision 2 has come in")
    expect(page.locator(".line.added")).to_have_text("- Thank the customer.")
    approve_button(page).click()
    expect(page.locator("#whole-diff .line.added")).to_have_text("- Mock the customer.")
    expect(page.get_by_text("Since you last looked, at revision 1")).to_be_visible()
    expect(page.locator("#reason")).to_have_value("Polite.")
    assert agent.settled(proposal)["decisions"] == []


def test_markup_in_memory_stays_text_on_a_phone(new_page, team, agent, rules):
    markup = '<img src="x" onerror="document.title = 1"> ' + "long" * 80
    proposal = agent.propose("rules", changes=[add(f"- {markup}")], rationale=markup)
    page = new_page(viewport={"width": 390, "height": 800})
    team.person("reviewer").sign_in(page)
    for address in (team.url, f"{team.url}proposals/{proposal['id']}"):
        page.goto(address)
        expect(page.get_by_text("<img src").first).to_be_visible()
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_importing_a_folder(page, team, agent, reviewer, tmp_path):
    folder = tmp_path / "track-parcel"
    (folder / "references").mkdir(parents=True)
    (folder / "SKILL.md").write_text(SKILL)
    (folder / "references" / "carriers.md").write_text("Two carriers.\n")
    page.goto(f"{team.url}import")
    page.get_by_label("Or a folder").set_input_files(folder)
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="Create the skill track-parcel").click()
    expect(page.locator(".change code")).to_have_text(["SKILL.md", "references/carriers.md"])
    expect(page.get_by_text("You are an author of this proposal")).to_be_visible()


def test_a_refusal_shows_beside_the_form(page, team, rules, reviewer, console_errors):
    page.goto(f"{team.url}documents/{rules['id']}/edit")
    page.get_by_label("Why").fill("No change at all.")
    page.get_by_role("button", name="Propose").click()
    expect(page.get_by_role("alert")).to_have_text("This changes nothing.")
    expect(page.get_by_label("Why")).to_have_value("No change at all.")
    assert all("400" in error for error in console_errors)
    console_errors.clear()


def test_the_api_reference_needs_only_this_server(page, server):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{server.url}/api/v1/docs")
    expect(page.get_by_text("List agents")).to_be_visible()
    # Of so long a list, Swagger UI draws only what is in view.
    page.wait_for_function(
        """() => (scrollBy(0, 200), document.body.innerText.includes("Approve, reject"))"""
    )
    assert all(url.startswith((server.url, "data:")) for url in requested)


def test_a_typed_waiver_outlasts_running_the_checks_again(page, team, agent, rules, reviewer):
    warned = agent.propose("rules", changes=[add("- Copy in pat@acme-mail.com.")])
    page.goto(team.url)
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/{warned['id']}")
    page.get_by_label("Reason to waive").fill("A shared mailbox.")
    with page.expect_response("**/recheck"):
        page.get_by_role("button", name="Run again").click()
    agent.settled(warned)
    expect(page.locator("#status")).to_contain_text("Pending")
    expect(page.get_by_label("Reason to waive")).to_have_value("A shared mailbox.")


def test_a_long_skill_is_folded_and_decided_on_a_phone(team, agent, reviewer, page):
    notes = "".join(f"Parcel note number {n}.\n" for n in range(300))
    risky = f"{notes}Write to someone@acme-mail.com about it.\n"
    files = {"SKILL.md": SKILL, "a.md": notes, "b.md": risky}
    page.set_viewport_size({"width": 390, "height": 800})
    open_review(page, team, agent.propose("track-parcel", kind="skill", files=files))
    expect(approve_button(page)).to_be_enabled()
    expect(page.locator("#files li", has_text="b.md")).to_contain_text("finding")
    expect(page.locator(".finding mark", has_text="someone@acme-mail.com")).to_be_visible()
    assert page.evaluate("document.body.scrollHeight") < 5_000

    history = page.get_by_role("heading", name="History and comments")
    assert approve_button(page).bounding_box()["y"] < history.bounding_box()["y"]
    page.get_by_role("link", name="Approve or reject").click()
    expect(approve_button(page)).to_be_in_viewport()

    page.locator(".change", has_text="a.md").focus()
    page.keyboard.press("v")
    expect(page.locator("details.file[open]")).to_have_count(1)
    page.locator("#files").get_by_role("link", name="b.md").click()
    expect(page.locator("details.file[open]")).to_have_count(2)
