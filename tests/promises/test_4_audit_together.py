"""Promise 4: a change and its audit event commit together, naming the real actor."""

import pytest

from audit.models import Event
from tests.support import tables
from tests.support.world import add, entry_with, ok

EDIT = {"base_version": 1, "changes": [add("- Be kind.")], "rationale": "Why."}
APPROVE = {"decision": "approve", "revision": 1}
#: For each event, who causes it and with which request.
CHANGES = {
    "proposal.opened": ("agent", "/proposals", EDIT | {"document": "rules"}),
    "proposal.revised": ("agent", "{proposal}/revisions", EDIT),
    "proposal.withdrawn": ("agent", "{proposal}/withdraw", {}),
    "proposal.commented": ("officer", "{proposal}/comments", {"text": "Hm."}),
    "proposal.checking": ("reviewer", "{proposal}/recheck", {}),
    "proposal.applied": ("reviewer", "{proposal}/decisions", APPROVE),
    "decision.approve": ("reviewer", "{proposal}/decisions", APPROVE),
    "decision.reject": ("reviewer", "{proposal}/decisions", APPROVE | {"decision": "reject"}),
    "entry.locked": ("admin", "/documents/rules/lock", {"entry": None}),
    "entry.revoked": ("reviewer", "/documents/rules/revoke", {"entry": None, "reason": "Bad."}),
    "document.baseline_set": ("reviewer", "/documents/rules/baseline", {"version": 1}),
    "subject.added": ("agent", "/subjects", {"subject": "ann"}),
}


@pytest.fixture
def proposal(world, rules):
    return world.agent.propose("rules", changes=[add("- Be brief.")])


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_and_its_event_commit_together(world, rules, proposal, monkeypatch, name):
    who, path, body = CHANGES[name]
    caller, path = getattr(world, who), path.format(proposal=f"/proposals/{proposal['id']}")
    if "entry" in body:
        body = body | {"entry": entry_with(rules, "Refund")}
    save = Event.save

    def save_all_but_this(event, *args, **kwargs):
        if event.name == name:
            raise OSError("The disk is full.")
        save(event, *args, **kwargs)

    def stored():
        return {table: sorted(map(repr, rows)) for table, rows in tables.contents().items()}

    caller.read("/status")  # a key's first use is noted
    before = stored()
    with monkeypatch.context() as patch:
        patch.setattr(Event, "save", save_all_but_this)
        with pytest.raises(OSError, match="disk"):
            caller.post(path, body)
    assert stored() == before

    ok(caller.post(path, body))
    event = Event.objects.filter(name=name).latest("id")
    assert (event.actor, event.via) == (caller.actor.id, "key" if who == "agent" else "token")


def test_a_change_made_in_the_browser_names_its_person(world, proposal):
    last = Event.objects.latest("id").id
    world.colleague.browser.post(world.url("proposal-decide", proposal["id"]), APPROVE)
    events = Event.objects.filter(id__gt=last)
    assert "document.published" in {event.name for event in events}
    assert {(each.actor, each.via) for each in events} == {(world.colleague.actor.id, "browser")}
    assert len({event.correlation for event in events}) == 1


def test_a_change_applied_by_a_job_names_its_approver(world, proposal):
    world.approve(world.agent.propose("rules", changes=[add("- Be kind.")]))
    assert ok(world.colleague.decide(proposal))["status"] == "approved"
    world.agent.settled(proposal)
    event = Event.objects.filter(name="document.published").latest("id")
    assert (event.actor, event.via) == (world.colleague.actor.id, "job")
    assert event.data["source"] == proposal["id"]


def test_events_hold_no_text(world, rules):
    world.approve(world.agent.propose("rules", changes=[add("- zanzibar")], rationale="zanzibar"))
    holders = tables.holding("zanzibar")
    assert holders
    assert Event._meta.db_table not in holders
