from django.utils import timezone

from audit.models import Event
from memory.workspaces import events
from tests.records.support import OVERRIDE, act, draft, expire, texts, write, write_all
from tests.support.world import ok


def listed(caller, **body):
    return texts(ok(caller.post("/records/list", body))["results"])


def test_each_filter_narrows_the_list(world):
    web = {"source": "web", "origin": "https://a.example/1_%"}
    write(world.agent, "Old", metadata={"n": 1, "call": {"tool": "crm"}}, **web)
    then = timezone.now().isoformat()
    write_all(
        world.agent,
        draft("Leeds", key="city", origin="https://A.example/", metadata={"n": 3}),
        draft("Bob's", subject="bob", source=None, occurred_at="2020-01-01T00:00:00Z"),
    )
    write(world.other_agent, "Pitch", **web)
    for body, expected in [
        ({}, ["Pitch", "Bob's", "Leeds", "Old"]),
        ({"agent": "support", "subject": "ann"}, ["Leeds", "Old"]),
        ({"subject": "nobody"}, []),
        ({"kinds": ["fact"], "source": None}, ["Leeds"]),
        ({"source": "web"}, ["Pitch", "Old"]),
        ({"source": "none"}, ["Bob's"]),
        ({"trust": "untrusted"}, ["Pitch", "Bob's", "Old"]),
        ({"origin": "https://a."}, ["Pitch", "Old"]),
        ({"origin": "a.example"}, []),
        ({"origin": " "}, []),
        ({"since": then}, ["Pitch", "Bob's", "Leeds"]),
        ({"until": then}, ["Old"]),
        ({"filter": {"n": {"$gt": 1}}}, ["Leeds"]),
        ({"filter": {"call": {"tool": "crm"}}, "text": "OLD"}, ["Old"]),
        ({"filter": {"n": 3}, "text": "CRM"}, []),
    ]:
        assert listed(world.viewer, **body) == expected, body
    bad = {"subject": "nobody", "filter": {"a": {"b": {"$like": 1}}}}
    assert world.viewer.post("/records/list", bad).status_code == 400


def test_an_agent_gets_one_subjects_live_records_and_a_person_any(world):
    ok(act(world.reviewer, "release", write(world.agent, "Shared", subject=None)))
    write_all(world.agent, draft("Live"), draft(OVERRIDE), draft("Bob's", subject="bob"))
    expire(write(world.agent, "Expired"))
    write(world.other_agent, "Pitch")
    assert listed(world.agent, subject="ann") == ["Live", "Shared"]
    assert listed(world.agent) == ["Shared"]
    assert listed(world.agent, subject="ann", status="quarantined") == []
    assert listed(world.viewer, status="quarantined") == [OVERRIDE]
    assert listed(world.viewer, status="expired") == ["Expired"]

    looks = Event.objects.filter(name=events.SUBJECT_VIEWED.name)
    before = looks.count()
    (bobs,) = ok(world.viewer.post("/records/list", {"text": "bob"}))["results"]
    assert (bobs["agent"], bobs["subject"], looks.count()) == ("support", "bob", before + 1)


def test_next_leads_through_all_that_match(world):
    write_all(world.agent, *(draft(str(n), metadata={"odd": n % 2}) for n in range(9)))
    for body, expected in [
        ({}, ["87", "65", "43", "21", "0"]),
        ({"filter": {"odd": 1}}, ["75", "31"]),
    ]:
        pages, address = [], "/records/list?limit=2"
        while address:
            page = ok(world.viewer.post(address.split("/api/v1")[-1], body))
            pages.append("".join(texts(page["results"])))
            address = page["next"]
        assert pages == expected
