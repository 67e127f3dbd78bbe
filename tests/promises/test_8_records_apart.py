"""Promise 8, for records and runs: workspaces, agents and subjects stay apart."""

import re

import pytest

from memory.documents.actions import limit_reviewer
from memory.records_api import urls as record_urls
from memory.runs import urls as run_urls
from tests.records.support import OVERRIDE, everything_served, start, work, write
from tests.support.tables import nothing_stored
from tests.support.world import ok

#: A valid body for each route that needs one, so that a refusal is about what the address names.
BODIES = {
    "skills": {"skill": "any"},
    "outcomes": {"score": 1, "source": "test"},
    "scratchpad": {"values": {}},
    "checkpoints": {"base64": ""},
    "handover": {"agent": "support"},
}
LISTS = ("memory", "memory-quarantine", "memory-subjects", "memory-runs")


@pytest.fixture
def ids(world):
    write(world.agent, f"{OVERRIDE} zanzibar", subject="zanzibar")
    record = write(world.agent, "zanzibar", key="tent")
    run = start(world.agent, query="zanzibar")
    checkpoint = ok(work(world.agent, run, "checkpoints", base64=""))
    return {"records": record["id"], "runs": run["id"], "checkpoints": checkpoint["id"]}


@pytest.fixture
def limited(world, rules):
    limit_reviewer(world.operator, world.colleague.actor.id, [rules["id"]])
    return world.colleague


def test_they_stay_apart_on_every_route_that_names_something(world, elsewhere, limited, ids):
    strangers = [world.other_agent, elsewhere.agent, elsewhere.admin, limited]
    routes = [route for route in (*record_urls.api, *run_urls.api) if "<" in str(route.pattern)]
    with nothing_stored():
        for route in routes:
            parts = str(route.pattern).split("/")
            path = "/" + re.sub("<.*>", ids[parts[0]], str(route.pattern))
            for stranger in strangers:
                replies = stranger.get(path), stranger.post(path, BODIES.get(parts[-1]))
                assert {reply.status_code for reply in replies} - {405} <= {403, 404}, path


def test_they_stay_apart_in_every_search(world, elsewhere, limited, ids):
    assert "zanzibar" in everything_served(world.agent, "tent")
    for agent, subject in [
        (world.agent, "bob"),
        (world.other_agent, "ann"),
        (elsewhere.agent, "ann"),
    ]:
        assert "zanzibar" not in everything_served(agent, "tent", subject)
    for route, body in {
        "search": {"query": "a"},
        "facts": {},
        "relations": {"entity": "a"},
    }.items():
        body |= {"subject": "ann", "agent": world.agent.holder.id}
        for stranger, status in [(world.other_agent, 404), (elsewhere.admin, 404), (limited, 403)]:
            assert stranger.post(f"/records/{route}", body).status_code == status


def test_they_stay_apart_on_every_page(world, elsewhere, limited, ids):
    for place, person in [(elsewhere, elsewhere.admin), (world, elsewhere.admin), (world, limited)]:
        browser = person.browser
        for name in LISTS:
            for query in ({}, {"run": ids["runs"], "record": ids["records"]}):
                assert "zanzibar" not in browser.get(place.url(name), query).text
        assert browser.get(place.url("record", ids["records"])).status_code == 404
        assert browser.get(place.url("run", ids["runs"])).status_code == 404
        promoting = browser.get(place.url("memory-promote"), {"record": ids["records"]})
        assert promoting.status_code != 200
        curating = browser.post(place.url("record-curate", ids["records"]), {"action": "retract"})
        assert curating.status_code == 404
