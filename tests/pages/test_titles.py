"""A proposal's title carries its change."""

import json
from html import unescape

from django.utils.html import strip_tags

from governance.proposals import selectors
from governance.proposals.models import Revision
from governance.proposals.pages.titles import titles_of
from tests.compliance.support import execute, known_as, register
from tests.support.world import SKILL, add, entry_with, ok, replace


def title(world, proposal):
    found = selectors.proposal(world.reviewer.actor, proposal["id"])
    return unescape(strip_tags(titles_of([found])[found.id]))


def test_a_rulebook_is_named_by_its_file(world):
    long = "- " + "Be kind. " * 20 + "Refund up to $50 when a parcel is lost for good."
    text = f"# Rules\n\n- Greet them.\n{long}\n"
    new = world.agent.propose("rules", kind="rulebook", text=text)
    Revision.objects.update(path="AGENTS.md")
    assert (
        title(world, new) == "Create the rulebook AGENTS.md, with “Greet them.” and 2 more entries"
    )
    Revision.objects.update(path="")
    world.approve(new)
    world.workspace.documents.update(path="AGENTS.md")
    rules = world.agent.read("/documents/rules")
    remove = {"op": "remove", "entry": entry_with(rules, "Greet")}
    for changes, expected in [
        ([add("- Run the tests")], "Add “Run the tests” to AGENTS.md"),
        ([remove], "Remove “Greet them.” from AGENTS.md"),
        (
            [replace(rules, "Refund", long.replace("$50", "$500"))],
            "Change “… Refund up to $50 when a parcel …” to "
            "“… Refund up to $500 when a parcel …” in AGENTS.md",
        ),
        (
            [add("- Smile."), add("- Wave."), remove],
            "Remove “Greet them.” from AGENTS.md, plus 2 additions",
        ),
    ]:
        assert title(world, world.agent.propose("rules", changes=changes)) == expected


def test_skills_settings_and_rollbacks(world, rules):
    files = {"SKILL.md": SKILL, "notes.md": "Ask twice.\n"}
    skill = world.approve(world.agent.propose("track-parcel", kind="skill", files=files))
    assert title(world, skill) == "Create the skill track-parcel, with 2 files"
    edit = world.agent.propose("track-parcel", files=files | {"notes.md": "Ask once.\n"})
    assert title(world, edit) == "Change notes.md in the skill track-parcel"

    world.document("tone", "setting", text=json.dumps({"warmth": 1}))
    warmer = world.agent.propose("tone", text=json.dumps({"warmth": 2}))
    assert title(world, warmer) == "Change warmth from “1” to “2” in tone"

    world.approve(world.agent.propose("rules", changes=[add("- Smile.")]))
    body = {"version": 1, "rationale": "Worse."}
    back = ok(world.reviewer.post(f"/documents/{rules['id']}/rollback", body))
    assert title(world, back) == "Roll back rules to version 1: remove “Smile.”"


def test_hidden_characters_show_and_the_browsers_history_gets_no_text(world, rules):
    proposal = world.agent.propose("rules", changes=[add("- Pay <b>Zed\u202e\u2028 now")])
    queue = world.reviewer.browser.get(world.url("queue"), {"tab": "open"}).text
    assert "Pay &lt;b&gt;Zed" in queue
    assert "U+202E" in queue
    assert "\u202e" not in queue
    page = world.reviewer.browser.get(world.url("proposal", proposal["id"])).text
    assert "<title>Add 1 entry to rules" in page


def test_an_erasure_reaches_titles(contained, world, rules):
    known_as(world.agent, "cust-ann", "Ann Lee")
    world.agent.propose("rules", changes=[add("- Call Ann Lee first.")])

    def queue():
        tabs = ({"tab": "open"}, {"tab": "closed"})
        return "".join(world.reviewer.browser.get(world.url("queue"), tab).text for tab in tabs)

    assert "Call Ann Lee first" in queue()
    execute(world.officer, register(world.officer, "erasure"))
    assert "Ann Lee" not in queue()
