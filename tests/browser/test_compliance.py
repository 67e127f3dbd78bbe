import json
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.compliance.support import bobs, hers
from tests.support.installation import wait_for


def find(page, words="Ann Lee"):
    page.get_by_role("link", name="Compliance").click()
    page.get_by_label("Name, e-mail address, phone number or customer id").fill(words)
    page.get_by_role("button", name="Find the person").click()
    page.locator("#matches").get_by_role("link", name="cust-ann").click()


def register(page, kind, identifiers=""):
    find(page)
    form = page.locator("form", has_text="Register a request")
    form.get_by_label("They ask for").select_option(kind)
    form.get_by_label("They also go by").fill(identifiers)
    form.get_by_role("button", name="Register and search").click()
    expect(page.locator("#choices")).to_be_visible()


def downloaded(page, link, member):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    with ZipFile(download.value.path()) as archive:
        return json.loads(archive.read(member))


def test_an_officers_whole_job_from_a_name_to_a_receipt(installation, page, console_errors):
    installation.environment["MNEMOGATE_PURGE_HOURS"] = "0"
    team = installation.start().team()
    agent, officer = team.agent(), team.person("compliance")
    hers(agent, "I live in Leeds.")
    hers(agent, "Ann Lee", key="name")
    hers(agent, "+44 7700 900412", key="phone")
    sisters = bobs(agent, "My sister is on 07700 900412.")
    namesake = bobs(agent, "Ann Lee is my dentist.")
    secret = bobs(agent, "My locker code is zebra7.")
    team.document(agent, text="- Copy ann@example.org on refunds.\n- Be kind.\n")
    page.on("dialog", lambda dialog: dialog.accept())
    officer.sign_in(page)

    register(page, "access", "Ann Lee\nann@example.org")
    page.get_by_text("Note the identity check").click()
    page.get_by_label("How it was checked").fill("She answered from her own address.")
    page.get_by_role("button", name="Note it").click()
    expect(page.get_by_text("The identity check is noted.")).to_be_visible()
    page.get_by_label("Leave whatever I have not decided").check()
    page.get_by_role("button", name="Make the export").click()
    assert len(downloaded(page, "Download the export", "data.json")["items"]) == 5

    register(page, "rectification")
    row = page.locator("li", has_text="I live in Leeds.")
    row.get_by_text("Correct it").click()
    row.get_by_role("textbox").fill("I live in York.")
    page.get_by_role("button", name="Correct", exact=True).click()
    expect(page.locator("#status")).to_have_text("Completed")

    register(page, "restriction")
    expect(page.get_by_text("I live in York.")).to_be_visible()
    page.get_by_label("Leave whatever I have not decided").check()
    page.get_by_role("button", name="Restrict").click()
    page.get_by_role("button", name="Lift the restriction").click()
    expect(page.get_by_text("The restriction is lifted.")).to_be_visible()

    page.goto(f"{team.url}records/{secret['id']}")
    page.get_by_role("link", name="Redact words").click()
    page.get_by_label("Words to redact").fill("zebra7")
    page.get_by_label("Reason").fill("A secret.")
    page.get_by_role("button", name="Redact").click()
    expect(page.locator("#text")).to_have_value("My locker code is [redacted].")

    find(page, "07700 900412")
    page.get_by_label("Reason").fill("A dispute.")
    page.get_by_role("button", name="Place the hold").click()
    expect(page.get_by_text("The hold is placed.")).to_be_visible()
    register(page, "erasure")
    expect(page.get_by_text("stops this erasure: A dispute.")).to_be_visible()
    erasure = page.url
    page.get_by_role("link", name="legal hold").click()
    page.get_by_role("button", name="Lift").click()
    expect(page.get_by_text("The hold is lifted.")).to_be_visible()

    page.goto(erasure)
    page.locator("li", has_text="May be a namesake").get_by_role("checkbox").uncheck()
    page.get_by_role("link", name="Their own").click()
    expect(page.get_by_role("link", name="Left out 2")).to_be_visible()
    page.get_by_role("radiogroup", name="+44 7700 900412").get_by_label("Use", exact=True).check()
    expect(page.get_by_role("link", name="Left out 1")).to_be_visible()
    page.get_by_role("button", name="Erase").click()
    expect(page.get_by_role("alert")).to_contain_text("Tick the box")
    console_errors[:] = [each for each in console_errors if "400" not in each]
    page.get_by_label("I understand that erasure is for good").check()
    page.get_by_role("button", name="Erase").click()
    receipt = downloaded(page, "Download the signed receipt", "receipt.json")

    assert (receipt["deleted"], receipt["residue"]) == ({"record": 3}, [])
    assert agent.read(f"/records/{sisters['id']}")["text"] == "My sister is on [redacted]."
    assert agent.read(f"/records/{namesake['id']}")["text"] == "Ann Lee is my dentist."
    assert agent.read("/documents/rules")["text"].startswith("- Copy [redacted] on")
    page.goto(f"{team.url}requests?tab=answered")
    expect(page.get_by_role("link", name="for a person since erased")).to_have_count(4)


def test_a_note_is_taken_before_the_preview_has_come(team, agent, page):
    hers(agent, "Ann Lee", key="name")
    team.person("compliance").sign_in(page)
    register(page, "erasure")
    page.route("**/preview", lambda route: route.fulfill(status=204))
    page.reload()
    page.get_by_text("Note the identity check").click()
    page.get_by_label("How it was checked").fill("By phone.")
    page.get_by_role("button", name="Note it").click()
    expect(page.get_by_text("The identity check is noted.")).to_be_visible()


def test_an_item_says_which_words_go_as_the_choice_changes(server, page):
    team = server.team()
    agent = team.agent()
    hers(agent, "Ann Lee", key="name")
    bobs(agent, f"Ann Lee has locker 325. {'It rained all day. ' * 20}I am owed 325 dollars.")
    team.person("compliance").sign_in(page)
    register(page, "erasure", "Ann Lee\n325")

    row = page.locator("li", has_text="has locker")
    expect(row.locator("mark", has_text="325")).to_have_count(2)
    expect(row).to_contain_text("Where they are outlined, these words stay: “325”.")
    row.get_by_label("Take all the marked words").click()
    expect(row.get_by_text("Only the marked words go")).to_be_visible()
    expect(page.get_by_text("Still to decide")).to_be_hidden()
    expect(row.locator("mark").first).to_have_css("outline-style", "none")
    row.get_by_label("Leave as it is").check()
    expect(row.locator("mark").first).to_have_css("outline-style", "dashed")
    expect(row.get_by_text("Only the marked words go")).to_be_hidden()


def test_nothing_can_be_chosen_on_a_preview_that_is_being_replaced(server, page):
    team = server.team()
    agent = team.agent()
    hers(agent, "Ann Lee", key="name")
    bobs(agent, "Ann rang, and so did Mx Lee.")
    team.person("compliance").sign_in(page)
    register(page, "erasure", "Ann Lee")
    first, last = (
        page.get_by_role("radiogroup", name=name, exact=True).get_by_label("Use", exact=True)
        for name in ("Ann", "Lee")
    )

    held = []
    page.route("**/preview?show=all", lambda route: held.append(route), times=1)
    first.click()
    # Playwright hears of the request only while it is being called.
    wait_for(lambda: page.title() and held, "the request")
    expect(last).to_be_disabled()
    expect(page.get_by_role("button", name="Save choices")).to_be_disabled()
    held[0].continue_()
    last.click()
    expect(page.get_by_text("Still to decide below: 1 item.")).to_be_visible()
    expect(first).to_be_checked()
    expect(last).to_be_checked()
