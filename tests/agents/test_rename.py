from audit.models import Event
from memory.workspaces.actions import agents
from tests.compliance.support import ANN, execute, known_as, register
from tests.support.commands import run
from tests.support.tables import holding
from tests.support.world import ok
from tests.workspaces.support import assert_only, last_event, send, status_with


def test_keys_documents_and_the_old_name_keep_working(world, elsewhere, rules):
    url = world.url("agent-rename", world.agent.holder.id)
    assert_only("admins", world, elsewhere, url, name="helpdesk")
    assert "HX-Redirect" in send(world.admin, url, name="helpdesk")
    assert last_event() == ("agent.renamed", world.admin.actor.id)
    assert "helpdesk" not in str(list(Event.objects.values()))
    assert status_with(world.agent.key) == 200
    assert world.agent.read("/documents/rules")["entries"] == rules["entries"]
    assert ok(world.reviewer.post("/checkout", {"agent": "support"}))["agent"] == "helpdesk"
    assert elsewhere.admin.get("/agents/helpdesk").status_code == 404


def test_a_name_in_use_is_refused_and_a_former_one_can_be_taken(world):
    first, second = world.agent.holder, world.other_agent.holder
    assert send(world.admin, world.url("agent-rename", first.id), name="sales").status_code == 409
    assert run("agent", "rename", "support", "help", "--workspace", "acme")["name"] == "help"
    agents.change_agent(world.operator, "sales", new_name="support")
    agents.rename(world.operator, second.id, "shop")
    assert world.admin.read("/agents/support")["id"] == second.id


def test_apply_knows_an_agent_by_its_old_name(world, tmp_path):
    agents.rename(world.operator, world.agent.holder.id, "help")
    file = tmp_path / "a.yaml"
    file.write_text("workspaces: {acme: {agents: {support: {}}}}")
    report = run("apply", file, "--prune")
    assert report["changes"] == []
    assert "renamed to help" in report["warnings"][0]["detail"]
    file.write_text("workspaces: {acme: {agents: {support: {}, help: {}}}}")
    assert [(e["action"], e["name"]) for e in run("apply", file)["changes"]] == [
        ("create", "support")
    ]


def test_erasure_reaches_a_former_name(contained, world):
    agents.create_agent(world.operator, "Ann Lee's helper")
    agents.rename(world.operator, "Ann Lee's helper", "helper")
    known_as(world.agent, "cust-ann", *ANN)
    execute(world.officer, register(world.officer, "erasure"))
    assert not holding("Ann Lee")
