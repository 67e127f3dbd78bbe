"""What a reviewer types on the review page is saved, kept, or given up only on their word."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_review import approve_button, open_review
from tests.support.world import add, replace


@pytest.fixture
def proposal(page, team, agent, rules, reviewer):
    made = agent.propose("rules", changes=[add("- Keep receipts for 90 days."), add("- Smile.")])
    page.goto(f"{team.url}proposals/{made['id']}?focus=1")
    expect(page.locator(".change").first).to_be_focused()
    return made


def type_edit(page):
    page.keyboard.press("e")
    editor = page.get_by_label("Corrected text")
    editor.fill("- Keep receipts for 9 days.")
    return editor


def test_nothing_is_decided_over_an_unsaved_edit(page, agent, proposal):
    editor = type_edit(page)
    page.locator("#reason").fill("Shorter.")
    other = page.locator(".change").last
    for button in (
        *page.locator(".verdicts button").all(),
        page.get_by_role("button", name="Assign"),
        other.get_by_role("button", name="Edit"),
        page.locator(".change").first.get_by_role("button", name="Comment"),
    ):
        button.click()
        expect(editor).to_be_focused()
        expect(page.get_by_role("alert")).to_contain_text("Your edit is not saved yet")
    assert agent.settled(proposal)["decisions"] == []

    page.get_by_role("button", name="Save as a new revision").click()
    expect(page.get_by_text("Your edit is saved")).to_be_visible()
    expect(editor).to_have_count(0)
    expect(page.locator("#reason")).to_have_value("Shorter.")
    expect(page.locator("#left")).to_be_visible()
    approve_button(page).click()
    expect(page.get_by_text("approved and applied")).to_be_visible()
    assert "for 9 days" in agent.read("/documents/rules")["text"]


def test_a_cancelled_edit_stops_nothing(page, agent, proposal):
    type_edit(page)
    page.get_by_role("button", name="Cancel").click()
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.locator("#reason").fill("Fine as it is.")
    approve_button(page).click()
    expect(page.get_by_text("approved and applied")).to_be_visible()
    assert asked == []


def test_a_form_that_is_sent_the_moment_it_appears_does_not_reload_the_page(page, proposal):
    editor = type_edit(page)
    other = page.locator(".change").last
    other.evaluate("""change => new MutationObserver((_, observer) => {
        const form = change.querySelector("form");
        if (!form) return;
        observer.disconnect();
        form.elements.text.value = "Too vague.";
        form.requestSubmit();
    }).observe(change, {childList: true, subtree: true})""")
    other.get_by_role("button", name="Comment").click()
    expect(other.locator(".prose")).to_have_text("Too vague.")
    expect(editor).to_have_value("- Keep receipts for 9 days.")


def test_comments_and_edits_outlast_each_other(page, agent, proposal):
    editor = type_edit(page)
    page.locator("#comment").fill("Ask legal.")
    other = page.locator(".change").last
    other.get_by_role("button", name="Comment").click()
    other.get_by_label("Comment").fill("Too vague.")
    page.keyboard.press("Control+Enter")
    expect(other.locator(".prose")).to_have_text("Too vague.")
    expect(other.locator("form")).to_have_count(0)
    expect(editor).to_have_value("- Keep receipts for 9 days.")

    page.get_by_role("button", name="Cancel").click()
    approve_button(page).click()
    expect(page.get_by_role("alert")).to_contain_text("Your comment is not sent yet")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".prose", has_text="Ask legal.")).to_be_visible()
    expect(page.locator("#comment")).to_have_value("")
    assert agent.settled(proposal)["decisions"] == []


@pytest.mark.parametrize("where", ["beside the change", "the whole text"])
def test_leaving_with_an_unsaved_edit_asks_first(page, proposal, where):
    if where == "the whole text":
        page.get_by_role("link", name="Edit the whole text").click()
        page.wait_for_url("**/edit")
    editor = type_edit(page)
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("link", name="Cancel").or_(page.locator("[rel=up]")).click()
    assert asked.value.type == "beforeunload"
    expect(editor).to_have_value("- Keep receipts for 9 days.")


def test_an_edit_names_the_conflicting_change_that_it_leaves_out(
    page, team, agent, rules, reviewer
):
    loser = agent.propose("rules", changes=[replace(rules, "Greet", "- Wave."), add("- Smile.")])
    team.approve(agent.propose("rules", changes=[replace(rules, "Greet", "- Bow.")]))
    open_review(page, team, loser)
    page.locator(".change", has_text="Smile").get_by_role("button", name="Edit").click()
    form = page.locator("[data-unsent=edit]")
    expect(form).to_contain_text("Saving leaves out 1 change")
    expect(form).to_contain_text("Wave")
    page.get_by_label("Corrected text").fill("- Grin.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_label("Leave it out")).to_be_focused()
    page.get_by_label("Leave it out").check()
    page.get_by_role("button", name="Save as a new revision").click()
    expect(page.locator(".line.added")).to_have_text(["- Grin."])


def test_requesting_changes_asks_what_should_change(page, agent, proposal):
    page.get_by_role("button", name="Request changes").click()
    expect(page.locator("#reason + [role=alert]")).to_contain_text("Say what should change")
    page.keyboard.type("Name the law.")
    page.get_by_role("button", name="Request changes").click()
    expect(page.get_by_text("changes requested.")).to_be_visible()
    assert [each["reason"] for each in agent.settled(proposal)["decisions"]] == ["Name the law."]


def test_an_approval_stops_at_the_trial_that_it_would_end(page, team, agent, rules, reviewer):
    tried, rival = (
        agent.propose("rules", changes=[replace(rules, "Greet", f"- Greet the customer {how}.")])
        for how in ("by name, warmly", "by name, briefly")
    )
    plan = {"revision": 1, "share": 50, "days": 7}
    assert team.approve(reviewer.post(f"/proposals/{tried['id']}/trial", plan).json())["trial"]
    open_review(page, team, rival)
    approve_button(page).click()
    expect(page.get_by_label("End the trial")).to_be_focused()
    assert agent.settled(rival)["decisions"] == []
    page.keyboard.press("Space")
    approve_button(page).click()
    expect(page.locator("#status")).to_have_text("Applied")
