from datetime import UTC, datetime

import pytest

from memory.text.periods import named_in
from tests.records.support import ask, draft, found, in_days, set_up, start, write, write_all

A_WEDNESDAY = datetime(2026, 12, 30, 7, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("on 18 March 2025?", "2025-03-18 2025-03-19"),
        ("March 18th, 2025", "2025-03-18 2025-03-19"),
        ("the 18th of mar", "2026-03-18 2026-03-19"),
        ("31 December", "2025-12-31 2026-01-01"),
        ("Feb 29", "2024-02-29 2024-03-01"),
        ("2026-03-18T10:00:00Z", "2026-03-18 2026-03-19"),
        ("18.03.2026", "2026-03-18 2026-03-19"),
        ("3/4/2026", "2026-03-04 2026-03-05 2026-04-03 2026-04-04"),
        ("in May", "2026-05-01 2026-06-01"),
        ("last December", "2025-12-01 2026-01-01"),
        ("in 2023", "2023-01-01 2024-01-01"),
        ("since October 2026", "2026-10-01 2026-12-30"),
        ("between 1 October and 20 November", "2026-10-01 2026-11-21"),
        ("from March to May", "2026-03-01 2026-06-01"),
        ("before June 2025", "1925-06-01 2025-06-01"),
        ("the week before 10 June", "2026-06-03 2026-06-11"),
        ("since 2025", "2025-01-01 2026-12-30"),
        ("a year ago today", "2025-12-30 2025-12-31"),
        ("Yesterday's call", "2026-12-29 2026-12-30"),
        ("the day before yesterday", "2026-12-28 2026-12-29"),
        ("last Wednesday", "2026-12-23 2026-12-24"),
        ("last week", "2026-12-21 2026-12-28"),
        ("last weekend", "2026-12-26 2026-12-28"),
        ("two months ago", "2026-10-01 2026-11-01"),
        ("the past 3 days", "2026-12-27 2026-12-30"),
        ("on Monday 16 March", "2026-03-16 2026-03-17"),
        ("May I march on? We sat in the sun.", ""),
        ("version 1.2.2026.3, order 2026, 99/99/2026, 2026-19", ""),
    ],
)
def test_the_periods_that_a_text_names(text, expected):
    periods = sorted(named_in(text, A_WEDNESDAY).periods)
    assert " ".join(str(end.date()) for period in periods for end in period) == expected


def test_a_question_about_a_day_finds_that_day_first(world):
    write_all(
        world.agent,
        draft("We talked about what we talked about yesterday.", occurred_at=in_days(-200)),
        draft("Roof.", occurred_at="2025-03-18T15:00Z"),
        draft(
            "We talked about the March 2025 budget on the 18th.", occurred_at="2025-03-20T09:00Z"
        ),
        draft("Boiler.", occurred_at=in_days(-1)),
        draft("We talk a lot.", key="habit"),
    )
    assert found(world.agent, "What did we talk about on 18 March 2025?")[0] == "Roof."
    assert found(world.agent, "yesterday")[0] == "Boiler."
    assert found(world.agent, "What did we discuss yesterday?", min_relevance=0.6) == ["Boiler."]


def test_a_date_beside_a_topic_favours_that_time_and_hides_no_other(world):
    write_all(
        world.agent,
        draft("The invoice was paid.", occurred_at="2025-03-02T09:00Z"),
        draft("The weather was fine.", occurred_at="2025-03-03T09:00Z"),
        draft("Invoice.", occurred_at="2025-09-02T09:00Z"),
    )
    hits = ask(world.agent, "search", query="Which invoice in March 2025?")
    assert [hit["text"][:9] for hit in hits] == ["The invoi", "Invoice.", "The weath"]
    assert hits[0]["explanation"]["period"] > 0 == hits[1]["explanation"]["period"]


def test_since_until_and_filter_narrow_a_search_and_a_run(world):
    days = {"a": "2025-03-17T23:00Z", "b": "2025-03-18T12:00Z", "c": "2025-03-19T00:00Z"}
    ids = {
        name: write(world.agent, f"tent {name}", occurred_at=day, metadata={"n": n})["id"]
        for n, (name, day) in enumerate(days.items())
    }
    write_all(world.agent, *(draft("tent tent", occurred_at="2020-01-01T00:00Z"),) * 60)
    for limits, expected in [
        ({"since": days["b"]}, "bc"),
        ({"since": "2025-03-18", "until": "2025-03-18"}, "b"),
        ({"filter": {"n": {"$lt": 2}}}, "ab"),
        ({"filter": {"n": 0}, "since": days["b"]}, ""),
    ]:
        wanted = {ids[name] for name in expected}
        assert {hit["id"] for hit in ask(world.agent, "search", query="tent", **limits)} == wanted
        for query in ("tent", ""):
            run = start(world.agent, query=query, **limits)
            assert (set(run["records"]), run["omitted"]) == (wanted, 0)


@pytest.mark.parametrize(
    ("limits", "said"),
    [
        ({"since": "2026-01-02", "until": "2026-01-01"}, "is after"),
        ({"until": "2026-13-45"}, "until"),
        ({"filter": {"n": {"$near": 1}}}, "no operator"),
        ({"min_relevance": 30}, "min_relevance"),
    ],
)
def test_limits_that_make_no_sense_are_refused(world, limits, said):
    for path in ("/records/search", "/runs"):
        reply = world.agent.post(path, {"query": "tent"} | limits)
        assert reply.status_code == 400
        assert said in reply.json()["detail"]


def test_a_run_keeps_the_date_that_it_was_shown(world):
    write(world.agent, "Has a tent", kind="fact", occurred_at="2020-01-01T00:00Z")
    run = start(world.agent)
    write(world.agent, "Has a tent", kind="fact")
    assert "2020-01-01" in run["data"]
    assert "2020-01-01" not in start(world.agent)["data"]
    assert world.agent.read(f"/runs/{run['id']}") == run


def test_of_two_facts_on_one_matter_the_newer_leads(world):
    old, new = "Works at Oldco", "Now works at Newco as head of the design team"
    write_all(
        world.agent,
        draft(new, kind="fact", occurred_at="2019-12-01T00:00Z"),
        draft(old, kind="fact", occurred_at="2019-01-01T00:00Z"),
        draft("Likes tea", kind="fact"),
    )
    assert found(world.agent, "Where does she work?") == [new, old]
    assert found(world.agent, "Did she work at Oldco?") == [old, new]
    assert found(world.agent, "Where did she work in January 2019?") == [old, new]
    set_up(world, "ranker", newer=0)
    assert found(world.agent, "Where does she work?") == [old, new]
