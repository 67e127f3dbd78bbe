import json
from typing import Literal

import pytest
from pydantic import Field

from memory.workspaces.models import Workspace
from memory.workspaces.pages import policy_form
from memory.workspaces.policy import Policy
from tests.workspaces.support import assert_only, send


def shown(world):
    """What a browser would post if nothing were changed."""
    form = world.admin.browser.get(world.url("policy")).context["form"]
    return {
        field.name: field.value()
        for field in form
        if field.value() is not False and field.value() is not None
    }


def save(world, **changes):
    answer = send(world.admin, world.url("policy"), **shown(world) | changes)
    world.workspace.refresh_from_db()
    return answer


def test_every_rule_has_a_title_and_a_field(world):
    assert all(field.title and field.description for field in Policy.model_fields.values())
    form = world.admin.browser.get(world.url("policy")).context["form"]
    assert form.fields.keys() >= Policy.model_fields.keys()


@pytest.mark.parametrize("patterns", [[], ["secret ", " plan"], ["two\nlines"]])
def test_saving_it_untouched_changes_nothing(world, patterns):
    world.set_policy(forbidden_patterns=patterns, required_verifiers=["secrets", "missing"])
    version = world.workspace.policy_version
    assert save(world).status_code == 200
    assert world.workspace.policy_version == version


def test_a_change_is_a_version_that_every_member_can_read(world):
    save(world, approvals_high=3, solo="on", forbidden_patterns="wire\r\n\r\nrefund \\d+\r\n")
    assert world.workspace.solo
    assert world.workspace.rules == {
        "approvals_high": 3,
        "forbidden_patterns": ["wire", "refund \\d+"],
    }
    page = world.viewer.browser.get(world.url("policy")).text
    assert "Approvals for high risk: <del>2</del> → <ins>3</ins>" in page
    assert "Forbidden patterns: added <ins>wire, refund" in page
    assert "Save policy" not in page


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"approvals_low": 0}, "Approvals for low risk"),
        ({"drift_threshold": "nan"}, "Drift limit"),
        ({"forbidden_patterns": "(?=x)"}, "looking ahead or behind"),
        ({"required_verifiers": ["typo"]}, "Required checks"),
        ({"version": 7}, "changed since you opened it"),
    ],
)
def test_a_bad_form_is_refused(world, change, cause):
    assert cause in save(world, **change).text
    assert world.workspace.policy_version == 1


def test_each_fault_is_told_plainly_for_its_field(world):
    answer = save(world, forbidden_patterns="wire\n(unclosed", holidays="Xmas", drill_share=0)
    assert json.loads(answer["X-Field-Errors"]) == {
        "forbidden_patterns": "“(unclosed” cannot be used: a ( is never closed. "
        "To match the sign itself, put a backslash before it.",
        "holidays": "“Xmas” is not a date. Write it as 2027-12-25.",
        "drill_share": "Give a number above 0.",
    }


@pytest.mark.parametrize(
    ("stored", "mend", "result"),
    [
        (["nonsense"], {}, {}),
        ({"stray": 1, "approvals_low": 2}, {}, {"approvals_low": 2}),
        ({"approvals_high": {"a": 1}}, {"approvals_high": "3"}, {"approvals_high": 3}),
        ({"required_verifiers": 5}, {"required_verifiers": ""}, {}),
        ({"tokens_may_decide": None}, {"tokens_may_decide": "false"}, {"tokens_may_decide": False}),
        ({"forbidden_patterns": ["("]}, {"forbidden_patterns": "x"}, {"forbidden_patterns": ["x"]}),
    ],
)
def test_a_broken_policy_opens_and_can_be_mended(world, stored, mend, result):
    Workspace.objects.update(rules=stored)
    assert "policy is broken" in world.viewer.browser.get(world.url("policy")).text
    assert save(world, **mend).status_code == 200
    assert world.workspace.rules == result


def test_a_new_rule_needs_only_its_field(world, monkeypatch):
    class Later(Policy):
        mode: Literal["calm", "strict"] = Field(default="calm", title="Mode", description="How.")
        caps: dict[str, int] = Field(default={}, title="Caps")

    monkeypatch.setattr(policy_form, "Policy", Later)
    monkeypatch.setattr("memory.workspaces.policy.Policy", Later)
    fields = policy_form.PolicyForm(world.workspace, {}).fields
    assert (fields["mode"].label, fields["mode"].help_text) == ("Mode", "How.")
    assert fields["mode"].clean("strict") == "strict"
    assert fields["caps"].clean('{"a": 1}') == {"a": 1}


def test_only_admins(world, elsewhere):
    assert_only("admins", world, elsewhere, world.url("policy"), **shown(world) | {"solo": "on"})
