from datetime import timedelta

from django.utils import timezone

from memory.workspaces.api.idempotency import forget_old_replies
from memory.workspaces.models import StoredReply
from tests.support.tables import nothing_stored
from tests.support.world import add, ok, refusal

BODY = {"document": "persona", "kind": "core", "text": "Be calm.", "rationale": "Why."}
KEY = {"Idempotency-Key": "one"}


def test_a_retry_gets_the_first_answer_and_does_nothing(world):
    first = world.agent.post("/proposals", BODY, headers=KEY)
    with nothing_stored():
        again = world.agent.post("/proposals", dict(reversed(BODY.items())), headers=KEY)
    assert (again.status_code, again.json()) == (201, first.json())


def test_a_retried_approval_is_no_conflict(world, rules):
    proposal = world.agent.propose("rules", changes=[add("- Be brief.")])
    path, body = f"/proposals/{proposal['id']}/decisions", {"decision": "approve", "revision": 1}
    for _ in range(2):
        assert ok(world.reviewer.post(path, body, headers=KEY))["applied_version"] == 2


def test_a_key_stands_for_one_request_of_one_caller(world):
    first = ok(world.agent.post("/proposals", BODY, headers=KEY))
    refusal(world.agent.post("/proposals", BODY | {"text": "Be loud."}, headers=KEY), 422)
    refusal(world.agent.post(f"/proposals/{first['id']}/withdraw", headers=KEY), 422)
    assert ok(world.other_agent.post("/proposals", BODY, headers=KEY))["id"] != first["id"]


def test_a_refusal_leaves_the_key_unused(world):
    refusal(world.agent.post("/proposals", BODY | {"text": ""}, headers=KEY), 400)
    assert world.agent.post("/proposals", BODY, headers=KEY).status_code == 201


def test_a_key_has_a_length_and_a_lifetime(world):
    for key in ("", "k" * 256):
        response = world.agent.post("/proposals", BODY, headers={"Idempotency-Key": key})
        assert "Idempotency-Key" in refusal(response, 400)
    ok(world.agent.post("/proposals", BODY, headers=KEY))
    StoredReply.objects.update(created_at=timezone.now() - timedelta(hours=25))
    forget_old_replies()
    ok(world.agent.post("/proposals", BODY | {"text": "Be loud."}, headers=KEY))
