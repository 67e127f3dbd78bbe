from datetime import timedelta

import pytest
from django.utils import timezone

from audit import archive
from audit.models import Event, Log
from governance.compliance.activity import feed
from memory.documents.actions import limit_reviewer
from memory.workspaces import events
from memory.workspaces.actions import agents
from tests.support.world import ok, refusal

pytestmark = pytest.mark.usefixtures("contained")


def everything(caller, query=""):
    page = caller.read(f"/events?{query}")
    found = page["results"]
    while page["next"]:
        page = ok(caller.api.get(page["next"]))
        found += page["results"]
    return found, page["cursor"]


def test_a_poller_gets_each_event_once_even_one_that_commits_late(world):
    viewer, _ = world.viewer, world.agent
    slow, quick = (
        events.AGENT_RESUMED.build(world.operator, f"agt_{n}") for n in ("slow", "quick")
    )
    # As on PostgreSQL: one has taken its id, but is not seen until after a later one.
    slow.id, quick.id = (Event.objects.latest("id").id + n for n in (1, 2))
    quick.save()
    seen, cursor = everything(viewer, "limit=2")
    assert [each["leaf"] for each in seen] == list(range(Event.objects.count()))
    assert everything(viewer, f"cursor={cursor}") == ([], cursor)

    slow.save()
    (late,), _ = everything(viewer, f"cursor={cursor}")
    assert (late["name"], late["target"], late["actor"]) == (
        "agent.resumed",
        "agt_slow",
        "operator",
    )


def test_the_archive_is_read_as_the_database_was(world, settings, monkeypatch):
    viewer = world.viewer
    for name in "abcde":
        world.new_agent(name)
    times = [each["at"].replace("Z", "+00:00") for each in everything(viewer)[0]]
    queries = ["limit=1", "limit=4", "kind=key&limit=2", f"since={times[3]}&until={times[-2]}"]
    before = [everything(viewer, query) for query in queries]
    assert [len(found) for found, _ in before] == [13, 13, 6, 9]

    monkeypatch.setattr(archive, "SEGMENT_EVENTS", 3)
    monkeypatch.setattr(feed, "MOST_FILES", 2)
    age = timezone.now() - Event.objects.get(leaf=10).at
    settings.AUDIT_ARCHIVE_DAYS = age / timedelta(days=1)
    assert archive.archive(world.workspace.id) >= 10
    assert [everything(viewer, query) for query in queries] == before
    agents.suspend(world.operator, "a", "It leaks.")
    assert [each["leaf"] for each in everything(viewer, "limit=5")[0]] == list(range(14))


def test_a_limited_reviewer_gets_only_their_own(world):
    reviewer, _ = world.reviewer, world.agent
    limit_reviewer(world.operator, reviewer.holder.user_id, [])
    assert {each["target"] for each in everything(reviewer)[0]} == {reviewer.holder.user_id}


def test_what_cannot_be_answered_in_full_is_refused(world):
    viewer = world.viewer
    _, cursor = everything(viewer)
    for lost in (f"1{cursor}", f"1-{cursor[-24:]}"):
        assert "restore" in refusal(viewer.get(f"/events?cursor={lost}"), 409)
    for query in ("cursor=x", "kind=agnet", "sinse=2025-01-01", "since=soon"):
        refusal(viewer.get(f"/events?{query}"), 400)
    refusal(viewer.get("/events?since=2025-02-01&until=2025-01-01"), 400)

    agents.create_agent(world.operator, "unsealed")
    Log.objects.update(checkpoint=Log.objects.get().checkpoint[:-10] + "AAAAAAAA=\n")
    page = viewer.read("/events")
    assert "cannot be read" in refusal(viewer.api.get(page["next"]), 409)
