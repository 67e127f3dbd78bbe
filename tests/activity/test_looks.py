import pytest
from django.db import transaction

from audit.models import Event
from governance.compliance.activity import lines
from governance.proposals.oversight.rereads import ask_to_reread
from memory.documents.models import Entry
from memory.workspaces.actions.subjects import ensure_subject, note_viewing
from memory.workspaces.events import AGENT_CHANGED
from memory.workspaces.locking import locked
from tests.activity.support import archive_all, follow, page, read, said
from tests.compliance.support import bobs, hers, start


def looked_at(world, name, caller=None, **query):
    """Those whom opening this page logs a look at."""
    looks = Event.objects.filter(name="subject.viewed")
    browser, earlier = (caller or world.viewer).browser, list(looks.values_list("id", flat=True))
    assert browser.get(world.url(name), query).status_code == 200
    known_as = dict(world.workspace.subjects.values_list("id", "external_id"))
    return sorted(known_as[each.target] for each in looks.exclude(id__in=earlier))


def crowd(world, count):
    return [ensure_subject(world.agent.actor, f"cust-{n}").id for n in range(count)]


@pytest.mark.parametrize("name", ["memory", "memory-runs", "memory-subjects"])
def test_a_list_logs_one_look_at_each_person_in_it(world, name):
    for text in ("Tea.", "Milk."):
        hers(world.agent, text)
        start(world.agent)
    bobs(world.agent, "Coffee.")
    start(world.agent, "cust-bob")
    assert looked_at(world, name) == ["cust-ann", "cust-bob"]
    assert looked_at(world, "activity") == []


def test_the_queue_logs_a_look_at_the_core_blocks_that_it_quotes(world, rules):
    block = world.document("notes", "core", subject="cust-ann", text="Tea.")
    assert looked_at(world, "queue", world.reviewer) == []
    assert looked_at(world, "queue", tab="closed") == ["cust-ann"]
    world.agent.propose("tastes", kind="core", subject="cust-bob", text="Coffee.")
    assert looked_at(world, "queue", tab="mine") == ["cust-bob"]
    with locked(world.workspace):
        ask_to_reread(world.operator, Entry.objects.get(document=block["id"]), "derived")
    assert looked_at(world, "queue", world.reviewer) == ["cust-ann", "cust-bob"]


def test_a_look_is_one_line_which_unfolds(world):
    people, looker = crowd(world, 70), world.admin.actor
    note_viewing(looker, people)
    note_viewing(looker, people[:1])
    note_viewing(world.admin.actor, people[:1])
    shown = page(world, kind="subject.viewed")
    assert said(shown) == [
        "admin-acme looked at the data of cust-0",
        "admin-acme looked at the data of 70 people",
    ]
    assert "and 60 more" in shown.text
    assert follow(world, shown, "Older") is None
    assert read(world, q=looker.correlation)[1] == "admin-acme looked at the data of cust-69"


@pytest.mark.parametrize("is_archived", [False, True])
@pytest.mark.parametrize("size", [1, 2, 3])
def test_paging_neither_splits_nor_repeats_a_look(world, contained, monkeypatch, size, is_archived):
    people, _ = crowd(world, 6), (world.viewer, world.admin)
    for count in (4, 5, 6):
        looker = world.admin.actor
        note_viewing(looker, people[:2])
        # On PostgreSQL, another request's event can land in the middle of a look.
        with transaction.atomic():
            AGENT_CHANGED.record(world.admin.actor, world.agent.holder.id)
        note_viewing(looker, people[2:count])
    if is_archived:
        archive_all(world)
    monkeypatch.setattr(lines, "PAGE_SIZE", size)
    shown = page(world, actor=world.admin.actor.id)
    seen = said(shown)
    while shown := follow(world, shown, "Older"):
        seen += said(shown)
    assert seen[::2] == [f"admin-acme looked at the data of {n} people" for n in (6, 5, 4)]
    assert seen[1::2] == ["admin-acme changed the agent support"] * 3
