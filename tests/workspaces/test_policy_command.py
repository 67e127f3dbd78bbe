import pytest
from django.core.management import CommandError

from memory.workspaces.models import Workspace
from tests.support.commands import printed, run

SAVED = '{\r\n  "forbidden_patterns": ["café"]\r\n}\r\n'


def policy(*arguments):
    return run("workspace", "policy", "acme", *arguments)


def test_pairs_change_some_rules_and_null_restores_one(world):
    policy("approvals_high=3", "--solo", 'forbidden_patterns=["a=b"]')
    now = policy("approvals_high=null")
    assert (now["approvals_high"], now["forbidden_patterns"], now["solo"]) == (2, ["a=b"], True)
    assert not policy("--no-solo")["solo"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_file_replaces_every_rule(world, tmp_path, encoding):
    world.set_policy(approvals_high=3)
    (tmp_path / "policy.json").write_bytes(SAVED.encode(encoding))
    now = policy("--file", tmp_path / "policy.json")
    assert (now["approvals_high"], now["forbidden_patterns"]) == (2, ["café"])


def test_what_it_prints_can_be_given_back(world, elsewhere, tmp_path):
    wanted = policy("approvals_low=2", "solo=true")
    (tmp_path / "policy.json").write_text(printed("workspace", "policy", "acme"))
    assert run("workspace", "policy", "elsewhere", "--file", tmp_path / "policy.json") == wanted


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("[]", "must be a JSON object"),
        ('{"approvals_low": 2,}', "line 1.*trailing commas"),
        ('{"approvals_low": 2, "approvals_low": 1}', "appears twice"),
        ('{"forbidden_patterns": ["\\u0000"]}', "NUL"),
        (None, "cannot be read"),
    ],
)
def test_a_bad_file_is_refused_by_name(world, tmp_path, text, cause):
    if text is not None:
        (tmp_path / "policy.json").write_text(text)
    with pytest.raises(CommandError, match=f"policy.json.*{cause}"):
        policy("--file", tmp_path / "policy.json")


@pytest.mark.parametrize(
    "pair", ["approvals_low", "approvals_low=0", "typo=1", "typo=null", "solo=1", "a=[b]"]
)
def test_a_bad_pair_is_refused_by_name(world, pair):
    with pytest.raises(CommandError, match=pair.partition("=")[0]):
        policy("approvals_high=3", pair)
    assert policy()["approvals_high"] == 2


def test_a_broken_policy_can_be_mended(world):
    Workspace.objects.update(rules={"stray": 1, "approvals_low": 2})
    with pytest.raises(CommandError, match=r"broken.*stray"):
        policy()
    assert policy("stray=null")["approvals_low"] == 2
    Workspace.objects.update(rules="nonsense")
    assert policy("--reset")["approvals_low"] == 1
