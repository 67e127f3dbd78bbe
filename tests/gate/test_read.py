from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from memory.workspaces.actions import keys
from tests.support.world import RULES, add, edited, ok, refusal


def test_entries_joined_are_the_text(world, rules):
    assert "".join(entry["text"] for entry in rules["entries"]) == RULES
    assert world.agent.read(f"/documents/{rules['id']}") == world.viewer.read("/documents/rules")
    assert world.agent.read("/documents") == {"results": [rules], "next": None}


def test_old_versions_and_etags(world, rules):
    held = {"If-None-Match": world.agent.get("/documents/rules")["ETag"]}
    assert world.agent.get("/documents/rules", headers=held).status_code == 304
    world.approve(edited(world.agent, rules, "Refund", "- Refund up to $60."))
    assert ok(world.agent.get("/documents/rules", headers=held))["version"] == 2
    assert world.agent.read("/documents/rules?version=1") == rules
    refusal(world.agent.get("/documents/rules?version=3"), 404)


def test_pages_of_a_filtered_list_hold_everything_once(world, rules):
    made = [world.agent.propose("rules", changes=[add(f"- Rule {n}")])["id"] for n in range(5)]
    seen, address = [], "/api/v1/proposals?status=pending&limit=2"
    while address:
        page = ok(world.agent.api.get(address))
        seen += [each["id"] for each in page["results"]]
        address = page["next"]
    assert seen == sorted(made)


@pytest.mark.one_database
def test_listing_takes_as_many_queries_for_fifty_as_for_one(world):
    def queries_with(count, start):
        for n in range(start, count):
            proposal = world.agent.propose(f"persona-{n}", kind="core", text="Be calm.")
            ok(world.reviewer.decide(proposal))
        with CaptureQueriesContext(connection) as queries:
            for caller in (world.agent, world.reviewer):
                assert len(caller.read("/proposals")["results"]) == count
        return len(queries)

    assert queries_with(1, 0) == queries_with(50, 1)


def test_only_a_live_key_opens_the_api(world):
    assert Client().get("/healthz").status_code == 200
    for client in (Client(), Client(headers={"Authorization": "Bearer é"}), world.admin.browser):
        response = client.get("/api/v1/documents")
        refusal(response, 401)
        assert response["WWW-Authenticate"] == "Bearer"
    assert world.agent.read("/status") == {
        "embedder": None,
        "embedder_failing": False,
        "unindexed": 0,
        "refused": 0,
        "jobs_waiting": 0,
    }
    keys.revoke_key(world.operator, world.agent.holder.keys.get().id)
    assert "revoked" in refusal(world.agent.get("/documents"), 401)
    world.admin.holder.keys.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert "expired" in refusal(world.admin.get("/documents"), 401)
