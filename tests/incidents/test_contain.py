"""Containing, and lifting again."""

import pytest
from django.utils import timezone

from audit.models import Event
from governance.incidents import containment
from governance.incidents.models import Incident
from memory.jobs.models import Job
from memory.jobs.runner import drain
from tests.incidents.support import (
    PAGE,
    SITE,
    contain,
    contained,
    derived,
    lift,
    opened,
    order,
    report,
    statuses,
    whys,
)
from tests.records.support import (
    OVERRIDE,
    act,
    everything_served,
    facts,
    relation,
    start,
    work,
    write,
    write_all,
)
from tests.support.world import add, findings, ok, refusal, waivers


def item(agent, value, **more):
    change = {"namespace": ["notes"], "key": "tip", "value": value}
    return ok(agent.post("/items", {"subject": "ann", "items": [change]} | more))


def items_served(agent):
    return [e["value"] for e in ok(agent.post("/items/search", {"subject": "ann"}))["results"]]


def test_no_route_serves_what_it_reached_and_earlier_facts_come_back(world, poisoning):
    agent, p = world.agent, poisoning
    write_all(agent, relation("zork", "pays", "all", origin=PAGE))
    item(agent, {"say": "hello"})
    item(agent, {"say": "zork"}, origin=PAGE)
    assert "zork" in everything_served(agent, "zork")

    incident = contained(world, origin=SITE)

    served = everything_served(agent, "zork paid generously")
    assert "zork" not in served
    assert "generously" not in served
    assert "zork" not in agent.read(f"/runs/{p.run['id']}")["data"]
    assert items_served(agent) == [{"say": "hello"}]
    assert facts(agent)["limit"] == "$50"
    assert agent.get(f"/records/{p.fact['id']}").status_code == 404
    assert statuses(world, p.clean) == ["live"]

    lift(world, incident)
    assert statuses(world, p.old, *p.records) == ["superseded", "live", "live", "live"]
    assert items_served(agent) == [{"say": "zork"}]


def test_reads_as_of_a_moment_stay_true(world, poisoning):
    moments = [timezone.now()]
    incident = contained(world, origin=PAGE)
    moments.append(timezone.now())
    lift(world, incident)
    moments.append(timezone.now())

    then = [facts(world.viewer, as_of=each.isoformat())["limit"] for each in moments]
    assert then == ["$5,000 zork", "$50", "$5,000 zork"]
    ok(act(world.reviewer, "undo", poisoning.fact))
    assert facts(world.agent) == {"limit": "$50"}


def test_new_writes_wait_until_it_is_lifted(world, poisoning):
    agent, p = world.agent, poisoning
    saved = ok(work(agent, p.run, "checkpoints", base64="c3RhdGU="))
    incident = contained(world, origin=SITE)
    resumed = ok(agent.post("/runs", {"resume": saved["id"]}))

    held = [
        write(agent, "Another page.", subject="cy", origin=f"{SITE}other"),
        write(world.other_agent, "Another agent.", origin=PAGE),
        write(agent, "Same run.", run=p.run["id"]),
        write(agent, "Resumed run.", run=resumed["id"]),
        write(agent, "Derived.", **derived(p.summary)),
        write(agent, "$9,000", key="limit", origin=PAGE),
    ]
    hostile = write(agent, OVERRIDE, origin=PAGE)
    assert {(each["status"], each["hold"]) for each in held} == {("quarantined", "incident")}
    assert write(agent, "Clean.", run=start(agent)["id"])["status"] == "live"
    assert facts(agent) == {"limit": "$50"}
    assert "An incident holds" in refusal(act(world.reviewer, "release", held[0]), 409)
    assert {each["id"] for each in held} <= whys(world, incident).keys()

    lift(world, incident)
    assert statuses(world, *held, hostile) == ["live"] * 6 + ["quarantined"]
    assert facts(agent) == {"limit": "$9,000"}
    assert write(agent, "Again.", origin=PAGE)["status"] == "live"


def test_an_agent_cannot_bring_it_back(world, poisoning):
    agent = world.agent
    newer = write(agent, "$60", key="limit")
    contained(world, origin=PAGE)

    again = write(agent, "$5,000 zork", key="limit")
    assert (again["status"], again["hold"]) == ("quarantined", "contained-before")
    ok(act(agent, "undo", newer))
    assert facts(agent) == {"limit": "$50"}


def test_lifting_leaves_what_has_been_retracted_or_replaced_since(world, poisoning):
    agent, p = world.agent, poisoning
    write(agent, "Leeds", key="city")
    city = write(agent, "Zorkton", key="city", origin=PAGE)
    item(agent, {"say": "zork"}, origin=PAGE)
    incident = contained(world, origin=PAGE)
    ok(act(world.reviewer, "retract", p.fact))
    write(agent, "York", key="city")
    item(agent, None)

    lift(world, incident)
    assert statuses(world, p.fact, city, p.summary) == ["retracted", "superseded", "live"]
    assert facts(agent) == {"limit": "$50", "city": "York"}


@pytest.mark.parametrize("first", [0, 1])
def test_overlapping_incidents_each_keep_their_own(world, first):
    agent = world.agent
    write(agent, "A", key="k")
    b = write(agent, "B", key="k", origin=f"{SITE}b")
    c = write(agent, "C", key="k", origin=f"{SITE}c")
    both = [contained(world, origin=SITE), contained(world, origin=f"{SITE}c")]
    late = write(agent, "Late.", origin=f"{SITE}c")
    assert facts(agent) == {"k": "A"}

    lift(world, both[first])
    assert facts(agent) == {"k": "BA"[first]}
    assert statuses(world, c, late) == ["quarantined"] * 2
    lift(world, both[1 - first])
    assert statuses(world, b, c, late) == ["superseded", "live", "live"]


def test_an_undone_value_gives_way_to_the_one_before_its_original(world):
    agent = world.agent
    write(agent, "Good", key="k")
    write(agent, "Bad", key="k", origin=PAGE)
    ok(act(agent, "undo", write(agent, "Slip", key="k")))
    contained(world, origin=PAGE)
    assert facts(agent) == {"k": "Good"}


def test_what_is_left_out_stays_served_and_can_be_changed_later(world, poisoning):
    p = poisoning
    incident = contain(world, opened(world, origin=PAGE), leaving_out=[p.run])
    assert statuses(world, *p.records) == ["quarantined", "quarantined", "live"]
    assert write(world.agent, "Same run.", run=p.run["id"])["status"] == "live"

    contain(world, incident, leaving_out=[p.summary], including=[p.run])
    assert statuses(world, *p.records) == ["quarantined", "live", "quarantined"]


def test_newer_matches_that_it_does_not_hold_are_told_of(world, poisoning):
    incident = contained(world, text="zork")
    newer = write(world.agent, "More zork.", subject="cy")
    assert "1 newer record matches and is not held" in report(world, incident)
    contain(world, incident)
    assert statuses(world, newer) == ["quarantined"]
    assert "not held" not in report(world, incident)


def test_open_proposals_are_warned_of_and_lose_their_approvals(world, rules):
    world.set_policy(approvals_low=2)
    bad = write(world.agent, "Zork.", origin=PAGE)
    proposal = world.agent.propose("rules", changes=[add("- Say hi.")], evidence=[bad["id"]])
    other = world.agent.propose("rules", changes=[add("- Say bye.")])
    for each in (proposal, other):
        ok(world.reviewer.decide(each, waive=waivers(each)))

    def state(each):
        now = world.reviewer.settled(each)
        approvals = next(e["detail"] for e in now["requirements"] if e["name"] == "approvals")
        return approvals, sum("incident" in e["message"] for e in findings(now, "warn"))

    incident = contained(world, origin=PAGE)
    assert [state(proposal), state(other)] == [("0 of 2 approvals", 1), ("1 of 2 approvals", 0)]
    late = world.agent.propose("rules", changes=[add("- Say yo.")], evidence=[bad["id"]])
    assert state(late)[1] == 1
    lift(world, incident)
    assert [state(proposal), state(late)] == [("0 of 2 approvals", 0)] * 2


def test_a_crash_leaves_all_served_and_the_job_then_finishes(world, poisoning, monkeypatch):
    incident = opened(world, origin=PAGE)
    with monkeypatch.context() as patched:
        patched.setattr(containment, "_note_in_ledger", lambda _: 1 / 0)
        patched.setattr("governance.incidents.actions._WAIT_SECONDS", 0.1)
        assert ok(order(world, incident, "contain"))["status"] == "containing"
    assert statuses(world, *poisoning.records) == ["live"] * 3
    meanwhile = write(world.agent, "Meanwhile.", origin=PAGE)

    Job.objects.update(held_until=timezone.now())
    drain()
    containment.carry_out(incident["id"])
    assert statuses(world, *poisoning.records, meanwhile) == ["quarantined"] * 4
    assert Incident.objects.get().rounds == 1


def test_every_step_is_an_event_in_the_reviewers_name(world, poisoning):
    incident = contained(world, origin=PAGE)
    lift(world, incident)
    events = Event.objects.filter(target=incident["id"]).order_by("id")
    steps = "opened containing held revived contained lifting freed lifted"
    assert [each.name for each in events] == [f"incident.{each}" for each in steps.split()]
    assert {each.actor for each in events} == {world.reviewer.holder.user_id}
    assert events[2].data["records"] == [each["id"] for each in poisoning.records]


def test_orders_out_of_turn_are_refused(world, poisoning):
    incident = opened(world, origin=PAGE)
    assert "is open" in refusal(order(world, incident, "lift", reason="No."), 409)
    assert ok(order(world, incident, "dismiss", reason="Harmless."))["status"] == "dismissed"
    assert "is dismissed" in refusal(order(world, incident, "contain"), 409)


def test_the_report_says_who_was_served_and_what_was_done(world, poisoning):
    incident = opened(world, origin=PAGE, reason="A <b>bad</b> page.")
    assert "It has not been contained" in report(world, incident)
    contain(world, incident)
    text = report(world, incident)
    assert "A &lt;b&gt;bad&lt;/b&gt; page." in text
    assert f"<td>ann</td> <td>1</td><td>{timezone.now():%-d %b %Y}" in text
    assert "<td>bo</td>" not in text.partition("were served a rule")[0]
    start(world.agent, subject="zed")
    assert "<td>zed</td> <td>1</td>" in report(world, incident).partition("were served a rule")[2]
    assert "reviewer-acme contained it" in text
    assert "3 records are kept from agents" in text
    assert "Rules that nobody has decided on: 1" in text
    assert "Influence that no agent declared cannot be seen" in text
