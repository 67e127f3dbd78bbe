"""A reviewer's edit to a proposal: what it keeps, and whose words it is said to be."""

import json

import pytest
from django.utils.html import strip_tags

from tests.pages.test_review import post, shown
from tests.support.world import SKILL, add, entry_with, ok, replace

pytestmark = pytest.mark.one_database


def edits_of(world, proposal):
    return world.reviewer.read(f"/proposals/{proposal['id']}/diff")["edits"]


def retype(world, proposal, words, text, **form):
    entry = next(each["entry"] for each in edits_of(world, proposal) if words in each["new"])
    return post(world, world.reviewer, "proposal-edit", proposal, entry=entry, text=text, **form)


def words_on(world, *page):
    return " ".join(strip_tags(world.viewer.browser.get(world.url(*page)).text).split())


@pytest.fixture
def conflicted(world, rules):
    changes = [
        replace(rules, "Greet", "- Wave."),
        add("- Smile.", after=entry_with(rules, "Greet")),
    ]
    loser = world.agent.propose("rules", changes=changes)
    world.approve(world.agent.propose("rules", changes=[replace(rules, "Greet", "- Bow.")]))
    return loser


def test_a_conflicting_change_is_left_out_only_on_the_editors_word(world, conflicted):
    refused = retype(world, conflicted, "Smile", "- Grin.", base_version=2)
    assert (refused.status_code, world.agent.settled(conflicted)["revision"]) == (409, 1)
    retype(world, conflicted, "Smile", "- Grin.", base_version=2, leave_out="yes")
    assert [each["new"] for each in edits_of(world, conflicted)] == ["- Grin.\n"]


def test_mending_the_conflicting_change_keeps_what_follows_it(world, conflicted):
    retype(world, conflicted, "Wave", "- Bow and wave.", base_version=2)
    assert [each["new"] for each in edits_of(world, conflicted)] == [
        "- Bow and wave.\n",
        "- Smile.\n",
    ]


def test_a_file_whose_path_is_taken_is_the_only_one_left_out(world):
    world.document("track-parcel", "skill", files={"SKILL.md": SKILL})
    loser = world.agent.propose("track-parcel", files={"a.md": "Mine.\n", "b.md": "Kept.\n"})
    world.approve(world.agent.propose("track-parcel", files={"a.md": "First.\n"}))
    form = world.reviewer.browser.get(world.url("proposal-edit", loser["id"]))
    assert [row.edit.entry.path for row in form.context["left_out"]] == ["a.md"]


def test_each_entry_is_credited_to_whoever_wrote_it(world, rules):
    proposal = world.agent.propose("rules", changes=[add("- Offer a $5 coupon."), add("- Smile.")])
    retype(world, proposal, "$5", "- Offer a $25 coupon.", base_version=1)
    assert "edited by <strong>reviewer-acme" in shown(world, world.colleague, proposal)
    world.approve(proposal)
    live = world.agent.read("/documents/rules")

    rewritten = words_on(world, "entry", live["id"], entry_with(live, "$25"))
    assert "reviewer-acme wrote these words" in rewritten
    assert "support proposed something else: Better." in rewritten
    untouched = words_on(world, "entry", live["id"], entry_with(live, "Smile"))
    assert "support proposed it: Better. reviewer-acme edited other parts" in untouched
    assert "reviewer-acme edited it." in words_on(world, "document-history", live["id"])
    run = ok(world.agent.post("/runs"))
    assert words_on(world, "run", run["id"]).count("in words written by reviewer-acme") == 1

    exported = world.viewer.browser.get(world.url("document-provenance", live["id"]))
    nodes = json.loads(exported.content)["@graph"]
    writers = {each["text"]: each["wasAttributedTo"] for each in nodes if "text" in each}
    assert world.reviewer.actor.id in writers["- Offer a $25 coupon."]
    assert world.agent.actor.id in writers["- Smile."]


def test_reopening_makes_nobody_an_editor(world, rules):
    proposal = world.agent.propose("rules", changes=[add("- Smile.")])
    ok(world.reviewer.decide(proposal, "reject"))
    post(world, world.reviewer, "proposal-reopen", proposal)
    assert world.approve(proposal)["revision"] == 2
    assert "edited" not in words_on(world, "document-history", rules["id"])


def test_a_rationale_is_credited_to_whoever_gave_it(world, rules):
    proposal = world.agent.propose("rules", changes=[add("- Smile.")])
    body = {"base_version": 1, "rationale": "Warmer.", "changes": [add("- Grin.")]}
    ok(world.reviewer.post(f"/proposals/{proposal['id']}/revisions", body))
    assert "Why, in reviewer-acme" in shown(world, world.colleague, proposal)
    assert "Why, in support" in shown(world, world.colleague, proposal, revision=1)
    world.approve(proposal)
    assert "reviewer-acme gave the reason: Warmer." in words_on(
        world, "document-history", rules["id"]
    )
