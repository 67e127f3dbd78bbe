import pytest

from governance.drift.credit import credit_of_records
from memory.documents.actions import limit_reviewer
from memory.runs.models import Run, ServedRecord
from tests.drift.support import credit, grow, many_runs, run_scored
from tests.support.world import edited, entry_with, ok, refusal


def test_with_no_runs_all_is_unknown(world, rules):
    found = credit(world)
    assert list(found) == [entry["id"] for entry in rules["entries"]]
    assert {(e["runs"], e["low"], e["high"], e["verdict"]) for e in found.values()} == {
        (0, -1, 1, "unknown")
    }


def test_use_is_credited_through_the_api(world, rules):
    good, bad, always = (entry_with(rules, words) for words in ("Greet", "Refund", "Never"))
    for place in range(30):
        score, used = [(0.9, good), (0.1, bad)][place % 2]
        run_scored(world.agent, score, source="metric", used=[used, always], subject=f"s{place}")
    found = credit(world)
    assert [found[each]["verdict"] for each in (good, bad, always)] == [
        "helpful",
        "harmful",
        "unknown",
    ]
    assert (found[bad]["runs"], found[bad]["effect"]) == (15, pytest.approx(-0.8))
    assert (found[always]["runs"], found[always]["doubt"]) == (30, "no-comparison")


def test_without_reports_of_use_the_version_that_added_it_tells(world, rules):
    many_runs(world.agent, [0.8, 0.9] * 20)
    grow(world, "- Sign every reply.")
    many_runs(world.agent, [0.8, 0.9] * 20)
    document = grow(world, "- Guess the delivery date.")
    many_runs(world.agent, [0.3, 0.4] * 20)
    harmful = [entry for entry, each in credit(world).items() if each["verdict"] != "unknown"]
    assert harmful == [entry_with(document, "Guess")]


def test_entries_that_came_in_together_cannot_be_told_apart(world, rules):
    many_runs(world.agent, [0.9] * 40)
    document = grow(world, "- Sign every reply.", "- Guess the delivery date.")
    many_runs(world.agent, [0.3] * 40)
    assert credit(world)[entry_with(document, "Guess")]["doubt"] == "inseparable"


def test_a_reworded_entry_starts_afresh(world, rules):
    bad = entry_with(rules, "Refund")
    many_runs(world.agent, [0, 1] * 30, used=lambda place: [] if place % 2 else [bad])
    assert credit(world)[bad]["verdict"] == "harmful"
    world.approve(edited(world.agent, rules, "Refund", "- Refund up to $40 without asking anyone."))
    assert (credit(world)[bad]["runs"], credit(world)[bad]["verdict"]) == (0, "unknown")


def test_only_approved_weights_count(world, rules):
    entry = entry_with(rules, "Refund")
    scores = [{"test": 0, "judge": 1}, {"test": 1, "judge": 0}] * 30
    many_runs(world.agent, scores, used=lambda place: [] if place % 2 else [entry])
    wish = world.agent.propose("reward", kind="setting", text='{"test": 0.1, "judge": 5}')
    assert credit(world)[entry]["verdict"] == "harmful"
    world.approve(wish)
    assert credit(world)[entry]["verdict"] == "helpful"
    assert world.other_agent.propose("reward", kind="setting", text='{"jugde": 1}')["status"] == (
        "blocked"
    )


def test_restricted_runs_are_left_out(world, rules):
    many_runs(world.agent, [1] * 6)
    Run.objects.update(restricted=True)
    assert {each["runs"] for each in credit(world).values()} == {0}


def test_records_get_credit_too(world):
    body = {"kind": "fact", "text": "Postage is free.", "subject": "ann", "source": "user"}
    record = ok(world.agent.post("/records", body))["id"]
    runs = many_runs(world.agent, [0.2, 0.9] * 20)
    ServedRecord.objects.bulk_create(
        ServedRecord(run=run, record_id=record, explanation={}) for run in runs[::2]
    )
    [found] = credit_of_records(world.reviewer.actor, world.agent.holder)
    assert (found.id, found.runs, found.verdict) == (record, 20, "harmful")


@pytest.mark.parametrize("route", ["drift", "credit"])
def test_who_may_read_them(world, elsewhere, rules, route):
    path = f"/documents/{rules['id']}/{route}"
    ok(world.viewer.get(path))
    refusal(world.agent.get(path), 403)
    limit_reviewer(world.operator, world.colleague.holder.user_id, [])
    for stranger in (world.other_agent, world.colleague, elsewhere.admin):
        refusal(stranger.get(path), 404)
