import gzip
from datetime import UTC, datetime

import pytest

from audit import archive, sealer, storage
from audit.models import Event, Segment
from governance.compliance.activity import lines, scan, selectors
from memory.documents.actions import limit_reviewer
from tests.activity.support import archive_all, follow, page, read, said
from tests.compliance.support import hers
from tests.support.audit_guards import unguarded

pytestmark = pytest.mark.usefixtures("contained")


@pytest.fixture(autouse=True)
def _small_files(monkeypatch, world):
    monkeypatch.setattr(archive, "SEGMENT_EVENTS", 4)
    assert world.viewer


@pytest.fixture
def reads(monkeypatch):
    names, real = [], storage.Archive.read
    monkeypatch.setattr(storage.Archive, "read", lambda *a: names.append(a[1]) or real(*a))
    return names


def test_archived_events_obey_the_same_filters_and_visibility(world, rules):
    hidden = world.document("payroll")
    hers(world.agent, "She likes tea.")
    limit_reviewer(world.operator, world.reviewer.holder.user_id, [rules["id"]])
    opened = Event.objects.filter(name="proposal.opened").first()
    with unguarded():
        late = datetime(2020, 3, 1, 23, 59, 59, tzinfo=UTC)
        Event.objects.filter(id=opened.id).update(at=late)
    queries = [
        {},
        {"q": "SUPPORT opened"},
        {"q": "payroll"},
        {"q": opened.correlation},
        {"q": world.agent.holder.keys.get().id},
        {"kind": "record"},
        {"kind": "proposal.applied", "document": hidden["id"]},
        {"actor": world.agent.holder.id},
        {"since": "2020-03-01", "until": "2020-03-01"},
        {"since": "2020-03-02"},
    ]

    def answers():
        return [[read(world, who, **q) for q in queries] for who in (world.viewer, world.reviewer)]

    everything, limited = live = answers()
    assert all(everything)
    assert limited != everything
    archive_all(world)
    assert answers() == live


def test_paging_holds_while_events_are_archived(world, rules, monkeypatch):
    sealer.seal(world.workspace.id)
    whole = read(world)
    monkeypatch.setattr(lines, "PAGE_SIZE", 3)
    shown = page(world)
    seen = said(shown)
    archive_all(world)
    while shown := follow(world, shown, "Older"):
        seen += said(shown)
    assert seen == whole


def test_events_archived_during_a_scan_come_once(world, rules, monkeypatch):
    monkeypatch.setattr(scan, "_PER_QUERY", 3)
    sealer.seal(world.workspace.id)
    count = Event.objects.count()
    events = iter(scan.Scan(selectors.search(world.viewer.actor)))
    first = next(events)
    archive_all(world)
    assert [each.leaf for each in (first, *events)] == list(range(count))[::-1]


def test_only_the_files_that_a_page_needs_are_read(world, rules, monkeypatch, reads):
    archive_all(world)
    reads.clear()
    monkeypatch.setattr(lines, "PAGE_SIZE", 4)
    assert len(read(world)) == 4
    assert reads == [each.name for each in Segment.objects.order_by("-end")[:2]]


@pytest.mark.parametrize("bound", ["MOST_FILES", "MOST_EVENTS"])
def test_a_bounded_search_says_how_far_it_got_and_goes_on(world, rules, monkeypatch, bound):
    archive_all(world)
    monkeypatch.setattr(scan, bound, 1)
    shown = page(world, kind="workspace.created")
    for _ in range(Segment.objects.count() - 1):
        assert "Searched back to" in shown.text
        assert "No event matches" not in shown.text
        shown = follow(world, shown, "Search further back")
    assert said(shown) == ["the operator created the workspace acme"]
    assert "Search further back" not in shown.text


@pytest.mark.parametrize("content", [None, b"", b"junk\n" * 4])
def test_a_file_that_cannot_be_read_is_not_taken_for_no_match(world, rules, content):
    archive_all(world)
    path = storage.folder() / Segment.objects.get(start=0).name
    path.unlink() if content is None else path.write_bytes(gzip.compress(content))
    text = page(world, kind="workspace.created").text
    assert "Part of the archive could not be read" in text
    assert "No event matches" not in text
    assert len(read(world, kind="proposal.applied")) == 1
