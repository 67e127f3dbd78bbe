"""Running a workspace by API. Who may call what is in tests/generated/routes.py."""

import json

import pytest
from django.core import mail
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from audit.models import Event
from governance.evaluation.models import Endpoint
from memory.accounts.actions import invitations
from memory.workspaces.actions import keys
from memory.workspaces.models import StoredReply, Workspace
from tests.evaluation.support import case
from tests.support.world import Caller, ok, refusal
from tests.workspaces.support import last_event, status_with

ONCE = {"headers": {"Idempotency-Key": "once"}}


def send(caller, method, path, body=None, **headers):
    data = "" if body is None else json.dumps(body)
    return caller.api.generic(method, f"/api/v1{path}", data, "application/json", headers=headers)


def test_an_agent_and_its_keys_from_creation_to_revocation(world):
    admin = world.admin
    made = ok(admin.post("/agents", {"name": "bot", "allowed_kinds": ["fact"]}))
    assert (made["single_user"], made["allowed_kinds"], made["suspended"]) == (
        False,
        ["fact"],
        False,
    )
    assert "already" in refusal(admin.post("/agents", {"name": "bot"}), 409)
    changed = ok(send(admin, "PATCH", "/agents/bot", {"single_user": True}))
    assert changed == made | {"single_user": True} == admin.read(f"/agents/{made['id']}")
    assert admin.read("/agents") == {"results": [changed], "next": None}

    issued = ok(admin.post("/agents/bot/keys", {"label": "production"}))
    key = issued.pop("key")
    assert admin.read("/agents/bot/keys")["results"] == [issued]
    assert status_with(key) == 200
    stopped = ok(world.reviewer.post("/agents/bot/suspend", {"reason": "It leaks."}, **ONCE))
    assert (stopped["suspended"], stopped["suspension_reason"]) == (True, "It leaks.")
    assert status_with(key) == 403
    assert last_event() == ("agent.suspended", world.reviewer.holder.user_id)
    ok(admin.post("/agents/bot/resume"))
    again = ok(world.reviewer.post("/agents/bot/suspend", {"reason": "It leaks."}, **ONCE))
    assert (again["suspended"], status_with(key)) == (False, 200)
    assert ok(admin.post(f"/keys/{issued['id']}/revoke"))["state"] == "revoked"
    assert status_with(key) == 401


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/agents/support/keys", {}, "key"),
        ("/check-keys", {"check": "tests"}, "key"),
        ("/invitations", {"email": "cy@example.org", "roles": ["viewer"]}, "link"),
    ],
)
def test_a_secret_is_given_once_and_never_stored(world, settings, caplog, path, body, field):
    settings.SENDS_MAIL, admin, _ = False, world.admin, world.agent
    caplog.set_level("INFO", "mnemogate.requests")
    first = ok(admin.post(path, body, **ONCE))
    events = Event.objects.count()
    assert ok(admin.post(path, body, **ONCE)) == first | {field: None}
    assert Event.objects.count() == events
    assert first[field][-43:] not in f"{list(StoredReply.objects.values())} {caplog.text}"


def test_a_member_from_invitation_to_removal(world, rules, settings):
    settings.SENDS_MAIL, admin = True, world.admin
    body = {"email": "cy@example.org", "roles": ["viewer"]}
    invited = ok(admin.post("/invitations", body, **ONCE))
    assert (invited["mailed"], invited["link"]) == (True, None)
    assert ok(admin.post("/invitations", body, **ONCE)) == invited
    (message,) = mail.outbox
    link = next(word for word in message.body.split() if "/join/" in word)
    Client().post(link, {"name": "Cy", "password": "a long made-up password"})
    assert admin.read("/invitations")["results"] == []

    cy = next(each for each in admin.read("/members")["results"] if each["name"].startswith("cy-"))
    token, path = keys.issue_token(world.operator, cy["id"]), f"/members/{cy['name']}"
    changed = ok(send(admin, "PATCH", path, {"roles": ["reviewer"], "documents": ["rules"]}))
    assert changed == cy | {"roles": ["reviewer"], "limited": True, "documents": [rules["id"]]}
    seen_by_cy = Caller(None, token).read("/members")["results"]
    assert [each for each in seen_by_cy if each["documents"]] == [changed]
    assert send(admin, "DELETE", path).status_code == 204
    assert status_with(token) == 401


def test_the_last_admin_stays_and_half_a_change_is_not_kept(world):
    admin = world.admin
    path = f"/members/{admin.holder.user_id}"
    before = admin.read(path)
    assert "only admin" in refusal(send(admin, "DELETE", path), 409)
    refusal(send(admin, "PATCH", path, {"roles": ["viewer"], "documents": []}), 409)
    assert admin.read(path) == before


def test_invitations_share_the_pages_limit(world, settings):
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | {"invite": "1/h/user"}
    body = {"email": "cy@example.org", "roles": ["viewer"]}
    world.admin.browser.post(world.url("member-invitations"), body)
    refusal(world.admin.post("/invitations", body), 429)


def test_the_policy_goes_back_as_it_came_and_no_update_is_lost(world):
    admin = world.admin
    read = admin.get("/policy")
    policy, stale = ok(read), {"If-Match": read["ETag"]}
    assert send(admin, "PUT", "/policy", policy, **stale)["ETag"] == read["ETag"]

    wanted = policy | {"solo": True, "approvals_high": 1, "holidays": ["2027-12-25"]}
    saved = send(admin, "PUT", "/policy", wanted, **stale)
    assert ok(saved) == wanted
    event = Event.objects.latest("id")
    assert (event.name, event.via, event.data["version"]) == ("policy.changed", "token", 2)
    for method in ("PUT", "PATCH"):
        refusal(send(admin, method, "/policy", {}, **stale), 412)
    fresh = {"If-Match": f"W/{saved['ETag']}"}
    amended = ok(send(admin, "PATCH", "/policy", {"holidays": None}, **fresh))
    assert amended == wanted | {"holidays": []}
    assert ok(send(admin, "PUT", "/policy", {})) == policy | {"solo": True}


def test_a_wrong_policy_is_refused_and_a_broken_one_can_be_mended(world):
    for body, words in [
        (None, "empty"),
        ({"approvals_hihg": None}, "Did you mean approvals_high?"),
        ({"approvals_high": True}, "approvals_high: "),
        ({"drills": "no"}, "drills: "),
        ({"solo": 1}, "solo: "),
        ({"forbidden_patterns": ["a", "(", "["]}, "forbidden_patterns/2: "),
        ({"required_verifiers": ["secret"]}, "No such verifier"),
    ]:
        assert words in refusal(send(world.admin, "PUT", "/policy", body), 400)
    assert Workspace.objects.get().policy_version == 1
    Workspace.objects.update(rules={"stray": 1, "drills": True})
    assert "broken" in refusal(world.admin.get("/policy"), 409)
    assert ok(send(world.admin, "PATCH", "/policy", {"stray": None}))["drills"]


def test_a_token_that_may_not_decide_cannot_arrange_to(world):
    admin, viewer = world.admin, f"/members/{world.viewer.holder.user_id}"
    ok(send(admin, "PATCH", "/policy", {"tokens_may_decide": False}))
    for method, path, body in [
        ("PATCH", "/policy", {"tokens_may_decide": True}),
        ("PUT", "/policy", {"approvals_high": 3}),
        ("POST", "/invitations", {"email": "me@example.org", "roles": ["reviewer"]}),
        ("PATCH", viewer, {"roles": ["admin"]}),
    ]:
        assert "Use the browser" in refusal(send(admin, method, path, body), 403)
    ok(send(admin, "PATCH", "/policy", {"approvals_high": 3}))
    ok(send(admin, "PATCH", viewer, {"roles": ["compliance"]}))


def test_a_token_older_than_the_second_factor_rule_only_reads_and_stops_things(world):
    old, _ = world.admin, world.agent
    ok(send(old, "PATCH", "/policy", {"second_factor_required": True}))
    new = Caller(None, keys.issue_token(world.operator, old.holder.user_id))
    for method, path, body in [
        ("PUT", "/policy", {}),
        ("POST", "/agents/support/keys", {}),
        ("PUT", "/endpoints/runner", {"url": "https://runner.test/"}),
    ]:
        assert "second factor" in refusal(send(old, method, path, body), 403)
    ok(old.post("/agents/support/suspend", {"reason": "It leaks."}))
    ok(old.post(f"/keys/{old.read('/agents/support/keys')['results'][0]['id']}/revoke"))
    refusal(old.post("/agents/support/resume"), 403)
    ok(new.post("/agents/support/resume"))


def test_an_endpoints_key_is_written_and_never_read(world):
    admin, judge = world.admin, {"url": "https://judge.test/v1", "model": "m"}
    saved = ok(send(admin, "PUT", "/endpoints/judge", judge | {"key": "k3y-one"}))
    events = Event.objects.count()
    for same in (judge, judge | {"key": "k3y-one"}):
        assert ok(send(admin, "PUT", "/endpoints/judge", same)) == saved
    assert (Event.objects.count(), Endpoint.objects.get().secret) == (events, "k3y-one")
    assert saved["has_key"]
    assert "k3y" not in f"{saved} {admin.read('/endpoints')} {admin.read('/endpoints/judge')}"
    moved = ok(send(admin, "PUT", "/endpoints/judge", judge | {"url": "https://other.test/v1"}))
    assert not moved["has_key"]
    assert send(admin, "DELETE", "/endpoints/judge").status_code == 204

    runner = {"url": "https://runner.test/"}
    assert ok(send(admin, "PUT", "/endpoints/runner", runner))["secret"] == (
        Endpoint.objects.get().secret
    )
    assert ok(send(admin, "PUT", "/endpoints/runner", runner))["secret"] is None
    for wrong in ({"key": "short"}, {"model": "m"}):
        refusal(send(admin, "PUT", "/endpoints/runner", runner | wrong), 400)


def test_a_golden_set_from_first_case_to_last(world):
    reviewer, cases, _ = world.reviewer, "/agents/support/cases", world.agent
    hello = {"input": "Hello?", "must_say": ["Hello", "help"], "held_out": True}
    made = ok(reviewer.post(cases, hello))
    assert made.items() >= hello.items()
    path, rude = f"{cases}/{made['id']}", {"input": "Hello?", "must_not_say": ["Go away"]}
    replaced = ok(send(reviewer, "PUT", path, rude))
    assert replaced == made | rude | {"must_say": []} == reviewer.read(path)

    bye = {"input": "Bye.", "must_say": ["Bye"]}
    assert "Case 2" in refusal(
        reviewer.post(f"{cases}/batch", {"cases": [bye, {"input": "?"}]}), 400
    )
    assert "one line" in refusal(reviewer.post(cases, bye | {"must_say": ["a\nb"]}), 400)
    assert ok(reviewer.post(f"{cases}/batch", {"cases": [hello, bye]})) == {
        "added": 1,
        "replaced": 1,
    }
    assert send(reviewer, "DELETE", path).status_code == 204
    assert [each["input"] for each in reviewer.read(cases)["results"]] == ["Bye."]


def test_runs_are_listed_newest_first_and_a_look_at_a_subject_is_logged(world):
    viewer, bodies = world.viewer, [{"subject": "ann"}, {"subject": "bo"}, {"subject": "ann"}]
    ids = [ok(world.agent.post("/runs", body))["id"] for body in bodies][::-1]
    other = ok(world.other_agent.post("/runs"))["id"]
    ok(world.agent.post(f"/runs/{ids[0]}/outcomes", {"score": 1, "source": "test"}))

    def listed(reply):
        return [each["id"] for each in reply["results"]]

    first = viewer.read("/runs?agent=support&limit=2")
    assert last_event() == ("subject.viewed", viewer.holder.user_id)
    assert listed(first) + listed(ok(viewer.api.get(first["next"]))) == ids
    newest = first["results"][0]
    assert (newest["subject"], newest["outcomes"][0]["score"]) == ("ann", 1)
    assert listed(viewer.read(f"/runs?since={newest['created_at']}")) == [other, ids[0]]
    assert len(listed(viewer.read(f"/runs?until={newest['created_at'][:10]}"))) >= 3
    assert listed(ok(viewer.post("/runs/list", {"subject": "ann"}))) == ids[::2]
    assert listed(ok(viewer.post("/runs/list", {"subject": "nobody"}))) == []
    assert "POST /runs/list" in refusal(viewer.get("/runs?subject=ann"), 400)
    assert "Unknown field" in refusal(viewer.get("/runs?agnet=support"), 400)


def test_a_list_takes_as_many_queries_however_long_it_is(world):
    paths = ["/agents", "/keys", "/agents/support/keys", "/agents/support/cases", "/members"]
    paths += ["/invitations", "/check-keys", "/endpoints", "/runs", "/events"]

    def add(use):
        world.new_agent(use)
        world.person(use, "reviewer")
        case(world, use, must_say="yes")
        keys.issue_key(world.operator, "support")
        invitations.invite(world.operator, f"{use}@example.org", ["viewer"])
        ok(world.admin.post("/check-keys", {"check": use}))
        ok(send(world.admin, "PUT", f"/endpoints/{use}", {"url": "https://a.test/", "model": "m"}))
        run = ok(world.agent.post("/runs", {"subject": use}))
        ok(world.agent.post(f"/runs/{run['id']}/outcomes", {"score": 1, "source": "test"}))

    def count(path):
        world.admin.read(path)
        with CaptureQueriesContext(connection) as queries:
            assert world.admin.read(path)["results"]
        return len(queries)

    add("model")
    few = {path: count(path) for path in paths}
    add("reflection")
    add("second-judge")
    assert {path: count(path) for path in paths} == few
