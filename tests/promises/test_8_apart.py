"""Promise 8: workspaces, agents and subjects stay apart, on every page and route."""

import re

import pytest

from governance.proposals import urls as proposal_urls
from governance.proposals.models import StoredChange
from memory.documents import urls as document_urls
from memory.documents.actions import limit_reviewer
from memory.workspaces.actions import members
from tests.support.tables import nothing_stored
from tests.support.world import add, ok, refusal

WHY = {"rationale": "Why."}
EDIT = WHY | {"base_version": 1, "text": "- Ours now."}
#: A valid body for each route that needs one, so that a refusal is about what the address names.
BODIES = {
    "revisions": EDIT,
    "decisions": {"decision": "reject", "revision": 1},
    "comments": {"text": "Hm."},
    "rollback": WHY | {"version": 1},
    "attach": WHY | {"agent": "support"},
    "detach": WHY | {"agent": "support"},
    "retire": WHY,
    "assignee": {"person": None},
    "revoke": {"entry": None, "reason": "Bad."},
    "lock": {"entry": None},
    "baseline": {"version": 1},
}
FORM = {"decision": "reject", "revision": 1, "version": 1, "text": "A", "purpose": "retire"} | WHY


@pytest.fixture
def ids(world):
    document = world.document(text="- zanzibar\n")
    proposal = world.agent.propose("rules", changes=[add("- Be brief.")], rationale="zanzibar")
    [decision] = ok(world.reviewer.decide(proposal, "request_changes"))["decisions"]
    return {
        **dict.fromkeys(["document", "document_id"], document["id"]),
        **dict.fromkeys(["id", "proposal_id"], proposal["id"]),
        "entry_id": document["entries"][0]["id"],
        "decision": decision["id"],
        "revision_id": StoredChange.objects.get(revision__proposal=proposal["id"]).entry_revision,
    }


def addresses(routes, ids):
    """Every route that names a document or proposal, so a new one is tested unasked."""
    for route in routes:
        if re.match("(documents|proposals)/<", pattern := str(route.pattern)):
            yield route, re.sub(r"<str:(\w+)>", lambda name: ids[name[1]], pattern)


def assert_no_route_reaches(caller, ids):
    with nothing_stored():
        for route, path in addresses([*proposal_urls.api, *document_urls.api], ids):
            action = path.rpartition("/")[2]
            body = BODIES.get(action, {})
            if "entry" in body:
                body = body | {"entry": ids["entry_id"]}
            is_read = hasattr(route.callback.cls, "get")
            response = caller.get(f"/{path}") if is_read else caller.post(f"/{path}", body)
            never_decides = action == "decisions" and caller.actor.agent
            refusal(response, 403 if never_decides else 404)
        refusal(caller.post("/proposals", EDIT | {"document": ids["document"]}), 404)
    refusal(caller.get("/documents/rules"), 404)
    assert caller.read("/documents")["results"] == caller.read("/proposals")["results"] == []


def assert_no_page_reaches(browser, home, ids):
    with nothing_stored():
        for _, path in addresses(proposal_urls.pages, ids):
            answers = browser.get(home + path), browser.post(home + path, FORM)
            assert {answer.status_code for answer in answers} - {405} == {404}, path
    for path in ("", "documents"):
        for query in ({}, {"q": "zanzibar"}):
            text = browser.get(home + path, query).text
            assert ids["document"] not in text
            assert ids["id"] not in text


@pytest.mark.parametrize("who", ["admin", "agent"])
def test_workspaces_stay_apart_on_every_route(elsewhere, ids, who):
    assert_no_route_reaches(getattr(elsewhere, who), ids)


def test_workspaces_stay_apart_on_every_page(world, elsewhere, ids):
    for home in (world.url("queue"), elsewhere.url("queue")):
        assert_no_page_reaches(elsewhere.admin.browser, home, ids)


def test_workspaces_stay_apart_for_a_member_of_both(world, elsewhere, ids):
    members.add_member(world.operator, elsewhere.admin.holder.user.username, ["viewer"])
    assert_no_route_reaches(elsewhere.admin, ids)
    assert_no_page_reaches(elsewhere.admin.browser, elsewhere.url("queue"), ids)
    decided = elsewhere.admin.browser.post(world.url("proposal-decide", ids["id"]), FORM)
    assert decided.status_code == 403


def test_agents_stay_apart_on_every_route(world, ids):
    assert_no_route_reaches(world.other_agent, ids)
    refusal(
        world.other_agent.post("/proposals", EDIT | {"document": "rules", "agent": "support"}), 404
    )


def test_agents_that_share_a_document_keep_their_proposals_apart(world, ids):
    body = WHY | {"agent": world.other_agent.holder.name}
    world.approve(ok(world.reviewer.post("/documents/rules/attach", body)))
    same = world.other_agent.propose("rules", changes=[add("- Be brief.")])
    assert world.other_agent.read("/proposals")["results"] == [same]
    assert same["id"] != ids["id"]


def test_a_limited_reviewer_stays_apart_from_other_documents(world, ids):
    limit_reviewer(world.operator, world.colleague.holder.user_id, [])
    assert_no_route_reaches(world.colleague, ids)
    assert_no_page_reaches(world.colleague.browser, world.url("queue"), ids)


def test_subjects_stay_apart(world, elsewhere):
    blocks = [
        place.document("human", "core", subject=subject, text="Likes tea.\n")
        for place, subject in ((world, "ann"), (world, "bob"), (elsewhere, "ann"))
    ]
    world.approve(world.agent.propose("human", subject="ann", base_version=1, text="Likes rum.\n"))
    assert world.agent.read(f"/documents/{blocks[1]['id']}")["text"] == "Likes tea.\n"
    assert elsewhere.agent.read(f"/documents/{blocks[2]['id']}")["text"] == "Likes tea.\n"
    refusal(world.other_agent.get(f"/documents/{blocks[0]['id']}"), 404)

    ok(world.agent.post("/subjects", {"subject": "ann", "identifiers": ["Ann Lee"]}))
    for caller in (world.other_agent, elsewhere.admin):
        assert ok(caller.post("/subjects", {"subject": "ann"}))["identifiers"] == []
