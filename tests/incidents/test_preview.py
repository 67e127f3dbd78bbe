"""What an incident finds, from each kind of start."""

import pytest

from memory import limits
from tests.incidents.support import PAGE, SITE, contain, derived, items, opened, order, whys
from tests.records.support import draft, in_days, start, work, write, write_all
from tests.support.world import add, ok, refusal


def test_each_item_says_why_it_is_there(world, poisoning):
    p = poisoning
    saved = ok(work(world.agent, p.run, "checkpoints", base64="c3RhdGU="))
    resumed = ok(world.agent.post("/runs", {"resume": saved["id"], "query": "nothing"}))
    incident = opened(world, origin=SITE)

    assert incident["status"] == "open"
    assert whys(world, incident) == {
        p.fact["id"]: "matches",
        p.summary["id"]: "derived",
        p.run["id"]: "served",
        p.note["id"]: "suspect",
        saved["id"]: "saved",
        resumed["id"]: "resumed",
        p.proposal["id"]: "cites",
        p.entry: "proposed",
    }
    assert items(world, incident)[p.entry]["via"] == p.proposal["id"]
    counts = incident["counts"]
    assert [counts[name] for name in ("records", "runs", "users", "rules")] == [3, 2, 1, 1]


def test_it_starts_from_whatever_is_known(world, poisoning):
    p = poisoning
    tagged = write(world.agent, "Plain.", subject="cy", metadata={"page": {"title": "ÉTÉ  100%"}})

    def matched(**terms):
        found = items(world, opened(world, **terms)).values()
        return {e["id"] for e in found if (e["type"], e["why"]) == ("record", "matches")}

    assert matched(subject="bo") == {p.clean["id"]}
    assert matched(text="été 100%") == {tagged["id"]}
    assert matched(records=[p.summary["id"]]) == {p.summary["id"]}
    assert matched(run=p.run["id"]) == matched(entry=p.entry) == {p.note["id"]}
    assert len(matched(since=in_days(-1), until=in_days(1))) == 6
    assert matched(until=in_days(-1)) == set()
    assert matched(text="zork", origin=PAGE, subject="ann", agent="support") == {p.fact["id"]}
    assert matched(origin=PAGE, agent=world.other_agent.holder.id) == set()
    assert matched(origin=PAGE, subject="bo") == set()
    assert matched(origin=SITE.upper()) == matched(origin="https://tips_example") == set()


def test_it_stays_in_its_workspace(world, elsewhere):
    theirs = write(elsewhere.agent, "Zork.", origin=PAGE)
    for terms in ({"origin": PAGE}, {"text": "zork"}, {"since": in_days(-1)}):
        assert items(world, contain(world, opened(world, **terms))) == {}
    assert write(elsewhere.agent, "More.", origin=PAGE)["status"] == "live"
    body = {"reason": "Poison.", "records": [theirs["id"]]}
    assert "no record" in refusal(world.reviewer.post("/incidents", body), 400)


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({}, "where to start"),
        ({"origin": "  "}, "origin is empty"),
        ({"records": []}, "records is empty"),
        ({"subject": "nobody"}, "No person"),
        ({"run": "run_x"}, "no such run"),
        ({"entry": "ent_x"}, "no such entry"),
        ({"since": "2026-02-01T00:00", "until": "2026-01-01T00:00"}, "ends before"),
    ],
)
def test_terms_that_name_nothing_are_refused(world, terms, words):
    assert words in refusal(world.reviewer.post("/incidents", {"reason": "Poison."} | terms), 400)


def test_one_that_reaches_too_much_is_refused(world, poisoning, monkeypatch):
    monkeypatch.setattr(limits, "INCIDENT_ITEMS", 3)
    response = world.reviewer.post("/incidents", {"reason": "Poison.", "origin": PAGE})
    assert "Open several" in refusal(response, 413)


def test_an_open_one_keeps_up_and_is_paged(world):
    incident = opened(world, origin=PAGE)
    written = write_all(world.agent, *(draft(f"No. {n}", origin=PAGE) for n in range(520)))
    assert items(world, incident).keys() == {each["id"] for each in written}


def test_what_the_reading_run_wrote_besides_is_offered(world):
    run = start(world.agent)
    write(world.agent, "Zork.", origin=PAGE, run=run["id"])
    beside = write(world.agent, "In my own words.", run=run["id"])
    child = write(world.agent, "And so on.", **derived(beside))
    incident = opened(world, origin=PAGE)

    offered = items(world, incident)[beside["id"]]
    assert (offered["why"], offered["included"]) == ("same_run", False)
    assert child["id"] not in items(world, incident)
    assert child["id"] in whys(world, contain(world, incident, including=[beside]))


def test_a_citation_counts_though_a_revision_drops_it(world, rules):
    bad = write(world.agent, "Zork.", origin=PAGE)
    change = {"changes": [add("- Say zork.")], "base_version": 1, "rationale": "Better."}
    proposal = world.agent.propose("rules", evidence=[bad["id"]], **change)
    ok(world.agent.post(f"/proposals/{proposal['id']}/revisions", change | {"document": "rules"}))
    assert whys(world, opened(world, origin=PAGE))[proposal["id"]] == "cites"


def test_choices_must_name_its_records_or_runs(world, poisoning):
    incident = opened(world, origin=PAGE)
    for key, words in ((poisoning.clean["id"], "no item"), (poisoning.entry, "Only records")):
        assert words in refusal(order(world, incident, "contain", choices={key: "exclude"}), 400)
    assert world.reviewer.read(f"/incidents/{incident['id']}")["status"] == "open"


def test_on_request_the_runs_that_wrote_it_are_exposed(world):
    run = start(world.agent)
    write(world.agent, "Zork.", origin=PAGE, run=run["id"])
    beside = write(world.agent, "In my own words.", run=run["id"])
    found = whys(world, contain(world, opened(world, origin=PAGE, writers=True)))
    assert (found[run["id"]], found[beside["id"]]) == ("wrote", "suspect")
    assert write(world.agent, "And more.", run=run["id"])["status"] == "quarantined"
