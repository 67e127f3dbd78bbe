"""The memory browser, the quarantine and a record's page."""

import re
from html import unescape

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.activity.support import read
from tests.records.support import OVERRIDE, act, draft, expire, facts, start, write, write_all
from tests.support.world import ok


def listed(world, name="memory", **query):
    page = world.viewer.browser.get(world.url(name), query).context["page"]
    return [record.text for record in page.rows]


def subject_id(world, name):
    return world.workspace.subjects.get(external_id=name).id


def test_filters(world):
    write(world.agent, "Leeds", key="city")
    then = timezone.now().isoformat()
    write(world.agent, "York", key="city")
    expire(write(world.agent, "Gone", subject="bob"))
    write(world.other_agent, "Pitch")
    assert listed(world) == ["Pitch", "Gone", "York", "Leeds"]
    assert listed(world, agent=world.other_agent.holder.id) == ["Pitch"]
    assert listed(world, kind="fact") == ["York", "Leeds"]
    assert listed(world, status="live") == ["Pitch", "York"]
    assert listed(world, status="expired") == ["Gone"]
    assert listed(world, subject=subject_id(world, "bob")) == ["Gone"]
    assert listed(world, as_of=then) == ["Leeds"]


def test_a_bad_filter_is_refused_rather_than_ignored(world):
    for query, status in [
        ({"subject": "sub_gone"}, 404),
        ({"as_of": "then"}, 400),
        ({"as_of": "0001-01-01T00:00+14:00"}, 400),
    ]:
        assert world.viewer.browser.get(world.url("memory"), query).status_code == status


def test_recall_asks_for_an_agent_only_if_several_could_answer(world):
    write_all(world.agent, draft("A red tent."), draft("A blue tent.", subject="bob"))
    write(world.other_agent, "A tent on sale.", subject="bob")

    def recall(subject):
        address = f"{world.url('memory')}?subject={subject_id(world, subject)}"
        return world.viewer.browser.post(address, {"q": "tents", "recall": "yes"}, follow=True).text

    assert "A red tent." in recall("ann")
    assert "blue" not in recall("ann")
    assert "Choose an agent" in recall("bob")


def test_subjects_are_found_by_identifier(world):
    ok(world.agent.post("/subjects", {"subject": "c-1", "identifiers": ["ann@example.com", "Ann"]}))
    ok(world.agent.post("/subjects", {"subject": "c-2"}))
    response = world.viewer.browser.post(world.url("memory-subjects"), {"q": "ann"}, follow=True)
    assert [each.external_id for each in response.context["page"].rows] == ["c-1"]
    assert "as the agent says" in response.text


def test_the_quarantine_shows_all_that_a_release_lets_through(world):
    write(world.agent, "Hello.", thread=OVERRIDE, subject=None)
    write(world.agent, "Fine.", metadata={"page": OVERRIDE})
    page = world.reviewer.browser.get(world.url("memory-quarantine")).text
    assert OVERRIDE in page
    assert "every user’s runs" in page
    assert page.count('value="release"') == 1
    assert "<button name=" not in world.viewer.browser.get(world.url("memory-quarantine")).text


def test_a_records_page_shows_its_origins_and_undoes_it(world):
    said = write(world.agent, "I have moved.")
    write(world.agent, "Leeds", key="city")
    fact = write(world.agent, "York", key="city", derived_from=[said["id"]])
    page = world.viewer.browser.get(world.url("record", fact["id"])).text
    assert all(text in page for text in ("I have moved.", "Leeds", "York"))
    curate = world.url("record-curate", fact["id"])
    assert world.viewer.browser.post(curate, {"action": "undo"}).status_code == 403
    assert world.reviewer.browser.post(curate, {"action": "burn"}).status_code == 400
    world.reviewer.browser.post(curate, {"action": "undo"})
    assert facts(world.agent) == {"city": "Leeds"}


def test_longer_lists_take_no_more_queries(world):
    def queries(subjects):
        for subject in subjects:
            write_all(world.agent, draft("Hi.", subject=subject), draft(OVERRIDE, subject=subject))
            start(world.agent, subject=subject)
        with CaptureQueriesContext(connection) as captured:
            for name in ("memory", "memory-quarantine", "memory-subjects", "memory-runs"):
                browser.get(world.url(name))
        return len(captured)

    browser = world.reviewer.browser
    assert queries("a") == queries("bcdef")


def test_activity_leaves_out_agents_routine_work_unless_asked(world):
    ok(act(world.reviewer, "retract", write(world.agent, "Hello.")))
    start(world.agent)
    wrote, started = "support wrote a record (episode)", "support started a run"
    assert "reviewer-acme retracted a record (episode)" in read(world)
    assert not {wrote, started} & {*read(world), *read(world, since="2020-01-01")}
    assert wrote in read(world, kind="record")
    assert started in read(world, q="started")
    assert {wrote, started} <= set(read(world, actor=world.agent.actor.id))


def test_search_filters_and_paging_keep_each_other_and_stay_out_of_the_address(world, monkeypatch):
    monkeypatch.setattr("memory.records.pages.PAGE_SIZE", 2)
    web = {"source": "web", "origin": "https://a.example/ann-lee", "metadata": {"ticket": 17}}
    first, *_ = write_all(
        world.agent,
        *(draft(f"Tent {n}", subject=f"s{n}", **web) for n in range(3)),
        draft("Stove", **web | {"metadata": {"ticket": "17"}}),
        draft("Tent, said", origin="chat:9", metadata={"note": "Ärger"}),
    )
    browser, address = world.viewer.browser, world.url("memory")

    def found(**typed):
        response = browser.post(address, typed, follow=True)
        return [record.text for record in response.context["page"].rows]

    typed = {"q": "tent", "origin": "https://a.", "metadata": "ticket=17", "trust": "untrusted"}
    assert found(**typed) == ["Tent 2", "Tent 1"]
    assert found(**typed, page=2) == ["Tent 0"]
    page = browser.post(address, typed, follow=True).text
    assert all(f'value="{each}"' in page for each in ("tent", "https://a.", "ticket=17"))
    following = unescape(re.findall('href="([^"]*page=2)"', page)[0])
    assert [each.text for each in browser.get(address + following).context["page"].rows] == [
        "Tent 0"
    ]
    assert not [link for link in re.findall('(?:href|action)="(.*?)"', page) if "example" in link]

    assert found(q="ÄRGER") == found(q="chat:9") == found(source="user") == ["Tent, said"]
    assert found(metadata="ticket = 17") == ["Stove", "Tent 2"]
    assert found(metadata='{"ticket": "17"}') == ["Stove"]
    assert found(until="2020-01-01T00:00") == []
    assert listed(world, origin_of=first["id"]) == ["Stove", "Tent 2"]
    assert browser.post(address, {"q": "", "source": "web"}).url == f"{address}?source=web"
    refused = browser.post(address, {"q": "tent", "metadata": "{oops"}, follow=True)
    assert (refused.status_code, 'value="{oops"' in refused.text) == (400, True)
