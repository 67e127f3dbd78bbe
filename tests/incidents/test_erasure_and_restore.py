import json

from audit import ledger
from governance.compliance.after_restore import reapply_ledger
from governance.proposals.models import Reread
from tests.compliance.support import answer, known_as, lost_in_a_restore
from tests.incidents.support import (
    PAGE,
    Poisoning,
    contain,
    contained,
    items,
    lift,
    opened,
    order,
    report,
    statuses,
    whys,
)
from tests.records.support import act, facts, start, write
from tests.support.world import RULES, ok


def test_lifting_brings_back_nothing_erased_or_restricted(world):
    hers, his, theirs = (
        write(world.agent, "Zork.", subject=each, origin=PAGE) for each in ("ann", "bo", "cy")
    )
    start(world.agent, query="zork")
    incident = contained(world, origin=PAGE)
    answer(world.officer, "erasure", "ann")
    answer(world.officer, "restriction", "bo")

    assert items(world, incident)[hers["id"]]["gone"]
    assert "<td>A person since erased</td> <td>1</td>" in report(world, incident)
    lift(world, incident)
    assert world.viewer.get(f"/records/{hers['id']}").status_code == 404
    assert statuses(world, his, theirs) == ["restricted", "live"]


def test_erasing_the_source_does_not_hide_what_it_reached(world, poisoning):
    incident = opened(world, subject="ann")
    answer(world.officer, "erasure", "ann")
    assert [each["entry"] for each in contain(world, incident)["rules"]] == [poisoning.entry]
    assert "A person since erased" in report(world, incident)


def test_an_erasure_cuts_the_name_from_its_terms_and_neither_widens_nor_ends_it(world):
    address = "ann.lee@example.org"
    known_as(world.agent, "ann", address)
    mailed = write(world.agent, "Zork.", subject="bo", origin=f"mail:{address}")
    bystander = write(world.agent, "A [redacted] note.", subject="bo")
    by_origin = contained(world, origin=f"mail:{address}", reason=f"{address} sent poison.")
    by_text = opened(world, text=address)
    answer(world.officer, "erasure", "ann")

    said = [world.reviewer.read("/incidents"), report(world, by_origin), [*ledger.entries()]]
    assert address not in json.dumps(said)
    contain(world, by_text)
    later = write(world.agent, "More.", subject="bo", origin=f"mail:{address}")
    assert statuses(world, mailed, later, bystander) == ["quarantined", "quarantined", "live"]


def test_a_restore_from_before_the_incident_contains_it_again(world, poisoning):
    p = poisoning
    with lost_in_a_restore():
        incident = contain(world, opened(world, origin=PAGE), leaving_out=[p.summary])
        reached = whys(world, incident)
    assert facts(world.agent) == {"limit": "$5,000 zork"}

    assert [reapply_ledger(), reapply_ledger()] == [1, 0]
    assert whys(world, incident) == reached
    assert statuses(world, *p.records) == ["quarantined", "live", "quarantined"]
    assert facts(world.agent) == {"limit": "$50"}
    assert write(world.agent, "More.", origin=PAGE)["status"] == "quarantined"
    assert "<td>ann</td>" in report(world, incident)
    lift(world, incident)
    assert statuses(world, *p.records) == ["live"] * 3


def test_a_restore_from_before_the_lift_lifts_it_again(world, poisoning):
    incident = contained(world, origin=PAGE)
    with lost_in_a_restore():
        ok(act(world.reviewer, "retract", poisoning.summary))
        lift(world, incident)

    assert [reapply_ledger(), reapply_ledger()] == [1, 0]
    assert statuses(world, *poisoning.records) == ["live", "retracted", "live"]
    assert world.reviewer.read(f"/incidents/{incident['id']}")["status"] == "lifted"


def test_a_restore_from_before_the_poison_keeps_the_good_rule(world, rules):
    with lost_in_a_restore():
        entry = Poisoning(world, rules).entry
        incident = contained(world, origin=PAGE)
        ok(order(world, incident, "decisions", entry=entry, decision="return"))

    assert [reapply_ledger(), reapply_ledger()] == [2, 0]
    assert world.agent.read("/documents/rules")["text"] == RULES
    assert Reread.objects.get().entry_id == entry
    assert world.reviewer.read(f"/incidents/{incident['id']}")["rules"] == []
    text = report(world, incident)
    assert "reviewer-acme contained it" in text
    assert "0 records are kept from agents. Others that it reached are no longer stored: 3" in text
