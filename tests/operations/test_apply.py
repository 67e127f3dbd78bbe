import re
from base64 import b64encode
from secrets import token_bytes, token_hex

import pytest
from django.core.management import CommandError

from audit import ledger
from audit.models import Event
from governance.evaluation.models import Endpoint
from memory.accounts.actions import groups
from memory.workspaces import selectors
from memory.workspaces.actions import agents, keys, members
from memory.workspaces.models import Agent, Key, User, Workspace
from mnemogate.operations.apply.yaml_source import Source
from tests.evaluation.support import CALM, as_both_judges
from tests.support.commands import printed, run
from tests.support.installation import CHECKOUT
from tests.support.world import Caller, add, ok
from tests.workspaces.support import status_with

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("contained")]

EXAMPLE = CHECKOUT / "examples/mnemogate.yaml"


@pytest.fixture
def variables(monkeypatch):
    values = {
        "ANN_TOKEN": f"mgt_{token_hex(32)}",
        "SUPPORT_KEY": f"mgk_{token_hex(32)}",
        "OPENAI_API_KEY": "k3y-one",
        "SIGNING": f"whsec_{b64encode(token_bytes(32)).decode()}",
    }
    for name, value in values.items():
        monkeypatch.setenv(name, value)
    return values


@pytest.fixture
def apply(tmp_path):
    def with_acme(text, *flags):
        (tmp_path / "a.yaml").write_text(f"workspaces:\n  acme:\n    {text}\n")
        return run("apply", tmp_path / "a.yaml", *flags)

    return with_acme


def done(report):
    return [(each["action"], each["type"], each["name"]) for each in report["changes"]]


def test_the_example_is_planned_applied_and_then_left_alone(variables):
    assert (
        EXAMPLE.read_text().partition("\n")[2]
        in (CHECKOUT / "docs/reference/settings.md").read_text()
    )
    plan = run("apply", EXAMPLE, "--dry-run")
    assert not any(model.objects.exists() for model in (Workspace, User, Event))
    assert run("apply", EXAMPLE) == plan | {"dry_run": False}
    assert len(plan["changes"]) == 8
    assert set(Event.objects.values_list("actor", "via")) == {("operator", "command")}
    assert not any(secret in str(plan) for secret in variables.values())

    events = Event.objects.count()
    assert printed("apply", EXAMPLE, "--prune") == "No changes.\n"
    assert Event.objects.count() == events
    assert status_with(variables["SUPPORT_KEY"]) == 200
    assert Caller(None, variables["ANN_TOKEN"]).read("/policy")["approvals_medium"] == 2


def test_changed_secrets_are_noticed_and_an_old_key_lasts_until_pruned(variables, monkeypatch):
    run("apply", EXAMPLE)
    old, new = variables["SUPPORT_KEY"], f"mgk_{token_hex(32)}"
    monkeypatch.setenv("SUPPORT_KEY", f"{new}\n")
    monkeypatch.setenv("OPENAI_API_KEY", "k3y-two")
    text = printed("apply", EXAMPLE)
    assert "(another secret)" in text
    assert "--prune revokes it" in text
    assert not re.search("k3y|mgk_", text)
    assert (Endpoint.objects.get().secret, status_with(old), status_with(new)) == (
        "k3y-two",
        200,
        200,
    )
    run("apply", EXAMPLE, "--prune")
    assert (status_with(old), status_with(new)) == (401, 200)
    monkeypatch.setenv("SUPPORT_KEY", old)
    with pytest.raises(CommandError, match=r"yaml:20: .* This key is revoked"):
        run("apply", EXAMPLE)


def test_what_is_not_in_the_file_is_named_and_goes_only_when_pruned(world, elsewhere, rules, apply):
    world.set_policy(approvals_high=3)
    groups.map_group(world.operator, "staff", ["viewer"])
    groups.follow(User.objects.create(username="sso"), ["staff"])
    assert apply("{}", "--prune")["changes"] == []

    text = "{policy: {}, members: {admin-acme: {roles: [admin]}}, agents: {}}"
    world.admin  # noqa: B018 - so that the member exists
    report = apply(text)
    assert report["changes"] == []
    assert {each["name"] for each in report["unmanaged"]} >= {
        *("approvals_high", "reviewer-acme", "sso", "support", "elsewhere")
    }
    plan = apply(text, "--prune", "--dry-run")
    assert list(ledger.entries()) == []
    assert done(apply(text, "--prune")) == done(plan)
    assert {("update", "policy", ""), ("suspend", "agent", "support")} < set(done(plan))
    assert {entry["kind"] for entry in ledger.entries()} == {"roles", "suspension"}
    assert [*map(str, selectors.members(world.operator))] == ["admin-acme", "sso"]
    assert world.admin.read("/documents/rules") == rules
    assert apply(text, "--prune")["changes"] == []


def test_a_lower_bar_applies_no_waiting_proposal(world, rules, apply):
    world.set_policy(approvals_low=2)
    waiting = world.agent.propose("rules", changes=[add("- Thank the customer.")])
    ok(world.reviewer.decide(waiting))
    apply("policy: {approvals_low: 1}")
    assert world.reviewer.settled(waiting)["status"] == "pending"


def test_a_refusal_late_in_the_file_leaves_nothing_behind(world, variables, apply):
    world.admin, world.agent  # noqa: B018 - so that they exist
    events = Event.objects.count()
    text = """agents: {support: {suspended: true}, new: {keys: {a: {env: OPENAI_API_KEY}}}}
    members: {admin-acme: {roles: [viewer]}}
    endpoints: {runner: {url: "https://runner.test/"}}"""
    with pytest.raises(CommandError, match=r"(?s):3: .*mgk_.*:4: .*only admin.*:5: .*signing"):
        apply(text)
    assert (Event.objects.count(), Agent.objects.count(), [*ledger.entries()]) == (events, 1, [])
    assert status_with(world.agent.key) == 200


def test_the_last_admin_can_hand_over_and_a_runner_gets_its_secret(world, variables, apply):
    members.add_member(world.operator, "ann", ["admin"])
    text = """members: {ann: {roles: [viewer]}, no: {roles: [admin]}}
    endpoints: {runner: {url: "https://runner.test/#a", key: {env: SIGNING}}}"""
    assert done(apply(text))[:2] == [("create", "member", "no"), ("update", "member", "ann")]
    assert Endpoint.objects.get().secret == variables["SIGNING"]
    assert apply(text)["changes"] == []


def test_an_emergency_suspension_ends_only_when_the_file_names_it(world, apply):
    key, running = world.agent.key, "agents: {support: {suspended: false}}"
    apply("agents: {support: {suspended: true}}")
    assert status_with(key) == 403
    assert done(apply(running)) == [("resume", "agent", "support")]

    agents.suspend(world.reviewer.actor, "support", "It leaks.")
    (warning,) = apply(running)["warnings"]
    assert status_with(key) == 403
    named = "agents:\n      support:\n        " + warning["detail"].split("`")[1]
    assert done(apply(named)) == [("resume", "agent", "support")]
    agents.suspend(world.reviewer.actor, "support", "Again.")
    assert (apply(named)["changes"], status_with(key)) == ([], 403)


@pytest.mark.parametrize("way", ["file", "api"])
def test_a_new_judge_reads_what_was_waiting(world, rules, apply, serve, way):
    waiting = world.agent.propose("rules", changes=[add("- Thank the customer.")])
    judge = {"url": serve(as_both_judges(lambda _: CALM)).url, "model": "small"}
    if way == "file":
        apply(f"endpoints: {{judge: {judge}}}")
    else:
        ok(world.admin.api.put("/api/v1/endpoints/judge", judge, "application/json"))
        assert ok(world.admin.post("/endpoints/judge/try"))["seconds"] > 0
    assert "judge" not in waiting["examined_by"]
    assert "judge" in world.agent.settled(waiting)["examined_by"]


def test_a_key_is_not_shared_between_holders(world, apply, monkeypatch):
    monkeypatch.setenv("THEIRS", keys.issue_key(world.operator, world.agent.holder.name))
    with pytest.raises(CommandError, match="someone else's"):
        apply("agents: {other: {keys: {a: {env: THEIRS}}}}")
    assert Key.objects.count() == 2


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("agnets: {}", ":3: workspaces.acme.agnets: This key is not known. Did you mean agents?"),
        ("solo: true\n    solo: false", ":4: The key 'solo' is already on line 3"),
        ("solo: no", ":3: workspaces.acme.solo: Write true or false"),
        ("members:", "members: This has no value"),
        ("members: {ann: {}}", "members.ann.roles: This is required"),
        ("members: {ann: {roles: [boss]}}", "roles[0]: Input should be 'admin'"),
        ("agents: [support]", "agents: This must be a mapping"),
        ("agents: {a: {keys: {b: {env: UNSET}}}}", "b.env: The environment variable UNSET is not"),
        ("agents: {a: {keys: {b: hunter2}}}", "keys.b: Keep secrets out of the file"),
        ("endpoints: {judge: {key: hunter2}}", "judge.key: Keep secrets out of the file"),
        ("endpoints: {judge: {key: {env: hunter2}}}", "variable that is named here is not set"),
        (f"solo: true # mgk_{'hunter2Ab9' * 5}", ":3: This looks like a credential"),
        ("endpoints: {judge: {url: 'https://${HOST}/'}}", "is not expanded"),
        ("endpoints: {judge: {model: 4.10}}", "model: This must be text"),
        ("endpoints: {jugde: {}}", "endpoints.jugde: Input should be 'runner'"),
        ("policy:\n      drills: off", ":4: workspaces.acme.policy.drills: "),
        ("policy: {approvals_high: 010}", "policy.approvals_high: "),
        ("solo: !!python/name:os.system", ":3: Tags are not read"),
        ("solo: &a [*a]", "nested deeper"),
        ("solo: true\n\tagents: {}", ":4: YAML takes spaces here"),
        ("policy:\xa0\n      drills: true", "no-break spaces"),
        ("solo: true\n---\na: 1", ":4: This is not valid YAML: expected a single document"),
        ("{}\n  ACME: {}", ":4: workspaces.ACME: A workspace named 'ACME', or nearly so"),
    ],
)
def test_a_fault_is_named_with_its_place(apply, text, message):
    with pytest.raises(CommandError, match=re.escape(message)) as refused:
        apply(text)
    assert "hunter2" not in str(refused.value)
    assert not Workspace.objects.exists()


def test_anchors_are_shared_and_only_plain_numbers_are_numbers():
    text = "a: &a {x: 1, y: 0.5}\nb: {<<: *a, x: -2}\nc: [no, 1:30, '3', 2027-12-25, True, ~]"
    assert Source(text, "a.yaml").value == {
        "a": {"x": 1, "y": 0.5},
        "b": {"x": -2, "y": 0.5},
        "c": ["no", "1:30", "3", "2027-12-25", True, None],
    }
