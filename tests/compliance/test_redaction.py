import json

import pytest

from audit import ledger
from governance.proposals.models import Comment, Reread
from memory.formats.skills import front_matter
from tests.audit.support import faults
from tests.compliance.support import bobs, hers, lost_in_a_restore, redact, text_of
from tests.records.support import found
from tests.support.tables import holding
from tests.support.world import SKILL, add, edited, entry_with, ok, refusal
from tests.workspaces.support import send


def test_a_span_of_a_record_counted_in_code_points(world):
    record = hers(world.agent, text := "😀 I have measles, not measles soup.")
    ok(redact(world.officer, record["id"], text, "I have measles", "Says I have measles."))
    assert text_of(world, record) == "😀 [redacted], not measles soup."
    assert found(world.agent, "soup", subject="cust-ann") == ["😀 [redacted], not measles soup."]
    assert not holding("I have measles")


def test_an_entry_loses_the_words_in_every_version_and_is_put_before_the_reviewers(world):
    rules = world.document(text="- Use code zebra7.\n- Be kind.\n")
    world.approve(edited(world.agent, rules, "zebra7", text := "- Always use code zebra7."))
    ok(redact(world.officer, entry_with(rules, "zebra7"), text, "zebra7"))
    assert world.agent.read("/documents/rules")["text"].startswith("- Always use code [redacted].")
    assert not holding("zebra7")
    assert Reread.objects.get().why == "redacted"
    assert faults(world) == ""


def test_redacting_a_proposal_voids_its_approvals(world):
    proposal = world.agent.propose("new", kind="core", text="Use zebra7.", rationale="Of zebra7.")
    assert ok(world.reviewer.decide(proposal))["status"] == "pending"
    ok(redact(world.officer, proposal["id"], "Of zebra7.", "zebra7"))
    assert world.reviewer.settled(proposal)["decisions"] == []
    assert not holding("zebra7")
    assert world.approve(proposal)["status"] == "applied"
    assert faults(world) == ""


def test_proposed_text_and_comments(world, rules):
    proposal = world.agent.propose("rules", changes=[add(text := "- Use zebra7.\n")])
    ok(world.reviewer.post(f"/proposals/{proposal['id']}/comments", {"text": "Or okapi9?"}))
    (edit,) = world.reviewer.read(f"/proposals/{proposal['id']}/diff")["edits"]
    ok(redact(world.officer, edit["entry"], edit["new"], text[6:-1]))
    ok(redact(world.officer, Comment.objects.get().id, "Or okapi9?", "okapi9"))
    assert not holding("zebra7") | holding("okapi9")


@pytest.mark.parametrize(
    ("value", "words", "left"),
    [
        (5551234, "512", "[redacted]"),
        ('say "hi"\nto Zed', 'nto Zed"', 'say "hi"[redacted]'),
        (["Zed Ox", "Yak"], 'Ox",\n  "Y', ["Zed [redacted]", "[redacted]ak"]),
    ],
    ids=["a number", "half an escape", "across two strings"],
)
def test_a_setting_stays_json(world, value, words, left):
    (entry,) = world.document("misc", "setting", text=json.dumps({"key": value}))["entries"]
    ok(redact(world.officer, entry["id"], entry["text"], words))
    assert json.loads(world.agent.read("/documents/misc")["text"]) == {"key": left}


def test_a_settings_keys_stay_apart_and_its_brackets_stay(world):
    (entry,) = world.document("misc", "setting", text='{"key": {"a": 1, "b": 2}}')["entries"]
    refusal(redact(world.officer, entry["id"], entry["text"], "{"), 400)
    ok(redact(world.officer, entry["id"], entry["text"], entry["text"]))
    assert len(json.loads(world.agent.read("/documents/misc")["text"])["key"]) == 2


def test_a_skills_front_matter_stays_yaml(world):
    (entry,) = world.document("track-parcel", "skill", files={"SKILL.md": SKILL})["entries"]
    ok(redact(world.officer, entry["id"], SKILL, "Find where"))
    head = front_matter(world.agent.read("/documents/track-parcel")["text"])
    assert (head.problem, head.fields["description"][:10]) == ("", "redacted a")


def test_the_page_takes_every_occurrence_in_one_redaction(world):
    record = hers(world.agent, "zebra7, and\nzebra7 again")
    send(world.officer, world.url("redact", record["id"]), words="zebra7", reason="A code.")
    assert text_of(world, record) == "[redacted], and\n[redacted] again"
    assert world.workspace.redactions.count() == len(list(ledger.entries())) == 1


def test_bad_input(world):
    body = {"target": hers(world.agent, "Short.")["id"], "start": 0, "end": 3, "reason": "Why."}
    for fault in ({"start": 3}, {"start": 5}, {"end": 7}, {"start": -1}, {"reason": " "}):
        refusal(world.officer.post("/redactions", body | fault), 400)
    refusal(world.officer.post("/redactions", body | {"target": "rec_none"}), 404)
    assert not list(ledger.entries())


def test_copies_in_derived_records_are_listed_and_can_go_too(world):
    episode = hers(world.agent, text := "My passport is 533401872.")
    summary = hers(world.agent, "Gave 533 401 872.", kind="summary", derived_from=[episode["id"]])
    unrelated = bobs(world.agent, "Order 533401872 came.")
    assert world.officer
    with lost_in_a_restore():
        reply = ok(redact(world.officer, episode["id"], text, "533401872"))
        assert [each["id"] for each in reply["copies"]] == [summary["id"]]

    reply = ok(redact(world.officer, episode["id"], text, "533401872", with_copies=True))

    assert (reply["copies"], text_of(world, summary)) == ([], "Gave [redacted].")
    assert text_of(world, unrelated) == "Order 533401872 came."


def test_the_page_offers_a_rules_copy_in_its_rationale(world):
    rules = world.document(text="- Quote case 533401872.\n", rationale="It was case 533401872.")
    [proposal] = world.viewer.read("/proposals")["results"]
    url = world.url("redact", entry_with(rules, "Quote"))
    form = {"words": "533401872", "reason": "A passport."}

    assert "It was case" in send(world.officer, url, **form).text
    assert "533401872" in world.agent.read("/documents/rules")["text"]

    send(world.officer, url, **form, looked_for="533401872", copy=proposal["id"])
    assert not holding("533401872")
