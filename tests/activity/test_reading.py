from django.db import connection
from django.test.utils import CaptureQueriesContext

from audit.ids import new_id
from audit.models import Event
from governance.compliance.activity import selectors
from memory.documents.actions import limit_reviewer
from memory.workspaces.actions import members
from tests.activity.support import page, read


def test_events_are_sentences_newest_first(world, rules):
    lines = read(world)
    assert lines[-1] == "the operator created the workspace acme"
    opened = lines.index("support opened a proposal on rules")
    assert lines.index("reviewer-acme approved a proposal on rules") < opened
    text = page(world).text
    assert world.url("document", rules["id"]) in text
    for fact in ("version: <bdi>1<", "roles: <bdi>reviewer<", "by token", "by command"):
        assert fact in text
    assert Event.objects.get(name="document.published").data["digest"] not in text


def test_former_members_are_named_and_deleted_things_are_marked(world, rules):
    members.remove_member(world.operator, world.reviewer.holder.user_id)
    world.agent.holder.delete()
    assert "a deleted agent opened a deleted proposal" in read(world)
    assert "reviewer-acme approved a deleted proposal" in read(world)


def test_an_event_from_a_later_release_is_still_shown(world):
    target = new_id("zzz")
    Event.objects.create(
        workspace=world.workspace.id, name="x.y", actor="system", target=target, data={"a": {}}
    )
    assert f"Mnemogate x.y {target}" in read(world)


def test_more_events_take_no_more_queries(world, rules):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            page(world, q="e")
        return len(captured)

    queries()
    few = queries()
    for number in range(8):
        world.document(f"rules-{number}", by=world.new_agent(f"agent-{number}"))
    assert page(world).context["page"].following
    assert queries() <= few


def test_a_limited_reviewer_sees_their_documents_and_themselves(world, rules):
    hidden = world.document("payroll")
    limit_reviewer(world.operator, world.reviewer.holder.user_id, [rules["id"]])
    lines = read(world, world.reviewer)
    assert "support opened a proposal on rules" in lines
    assert "reviewer-acme approved a deleted or hidden proposal" in lines
    assert "the operator added the member reviewer-acme" in lines
    assert "the operator created the agent support" not in lines
    assert "payroll" not in page(world, world.reviewer).text
    assert "payroll" not in page(world, world.reviewer, document=hidden["id"]).text
    assert read(world, world.reviewer, q="payroll") == []


def test_workspaces_stay_apart_and_agents_see_nothing(world, elsewhere):
    foreign, stranger = elsewhere.document("payroll"), elsewhere.reviewer.holder.user_id
    for query in ({"q": "payroll"}, {"q": foreign["id"]}, {"actor": stranger}):
        assert read(world, **query) == []
    assert "elsewhere" not in page(world, actor=stranger).text
    assert not selectors.search(world.agent.actor).live_events.exists()
