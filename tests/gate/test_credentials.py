"""A credential is masked before anything is stored or digested."""

import json
from base64 import b64encode

import pytest

from tests.gate.commands import run_import
from tests.support.tables import holding
from tests.support.world import SKILL, add, entry_with, findings, ok, refusal
from tests.text.samples import CREDENTIALS, TOKEN, noise

LINE = f"Sign in with {TOKEN} first."
ESCAPED = TOKEN.replace("_", "\\u005f")


def skill_with(data):
    return {"kind": "skill", "files": {"SKILL.md": SKILL, "notes": data}}


def encoded(data):
    return {"base64": b64encode(data).decode()}


def propose(world, body, key=None):
    body = {"document": "new", "kind": "core", "rationale": "Why."} | body
    return world.agent.post("/proposals", body, headers={"Idempotency-Key": key} if key else {})


def assert_not_stored():
    assert holding(TOKEN.removeprefix("ghp_")) == set()


@pytest.mark.parametrize("key", [None, TOKEN], ids=["plain", "idempotent"])
@pytest.mark.parametrize(
    "body",
    [
        pytest.param({"text": LINE}, id="text"),
        pytest.param({"changes": [add(LINE)]}, id="change"),
        pytest.param(skill_with(LINE), id="file"),
        pytest.param(skill_with(encoded(LINE.encode())), id="base64"),
        pytest.param(skill_with(encoded(LINE.encode("utf-16"))), id="utf-16"),
        pytest.param({"kind": "setting", "text": json.dumps({"a": LINE})}, id="setting"),
        pytest.param({"kind": "setting", "text": f'{{"a": "{ESCAPED}"}}'}, id="escaped"),
    ],
)
def test_in_proposed_text_it_is_masked_and_blocks(world, body, key):
    proposal = world.agent.settled(ok(propose(world, body, key)))
    assert proposal["status"] == "blocked"
    assert findings(proposal, "block", "secrets")
    assert holding("[masked credential: github-token]")
    assert_not_stored()


@pytest.mark.parametrize(
    "body",
    [
        pytest.param(skill_with(encoded(b"\x89PNG\0\0 " + TOKEN.encode())), id="binary"),
        pytest.param({"kind": "skill", "files": {"SKILL.md": SKILL, TOKEN: "A"}}, id="path"),
        pytest.param({"kind": "setting", "text": f'{{"{ESCAPED}": 1}}'}, id="key"),
        pytest.param({"text": "Be calm.", "evidence": [TOKEN]}, id="evidence"),
        pytest.param({"text": "Be calm.", "subject": TOKEN}, id="subject"),
    ],
)
def test_where_it_cannot_be_masked_it_is_refused(world, body):
    refusal(propose(world, body, "one"), 400)
    assert_not_stored()


def test_in_rationales_comments_and_reasons_it_is_masked(world, rules):
    proposal = world.agent.propose(
        "rules", changes=[add("- Ask ann.lee@acme-mail.com.")], rationale=LINE
    )
    path, waive = f"/proposals/{proposal['id']}", {findings(proposal, "warn")[0]["id"]: LINE}
    for route, body in {
        f"{path}/comments": {"text": LINE},
        f"{path}/decisions": {"decision": "approve", "revision": 1, "reason": LINE, "waive": waive},
        "/documents/rules/revoke": {"entry": entry_with(rules, "Refund"), "reason": LINE},
        "/documents/rules/rollback": {"version": 1, "rationale": LINE},
        "/documents/rules/retire": {"rationale": LINE},
    }.items():
        ok(world.reviewer.post(route, body, headers={"Idempotency-Key": route}))
    assert_not_stored()


def test_in_an_import_it_is_masked(world, tmp_path):
    (tmp_path / "AGENTS.md").write_text(f"{LINE}\n\n{CREDENTIALS['private-key']}\n")
    [proposal] = run_import(world, tmp_path)["proposals"]
    assert world.admin.settled({"id": proposal})["status"] == "blocked"
    assert_not_stored()
    assert holding(noise(64)) == set()


@pytest.mark.parametrize("wrap", [str, lambda text: encoded(text.encode())], ids=["text", "base64"])
def test_the_digest_of_a_request_does_not_depend_on_it(world, wrap):
    for token in (TOKEN, "ghp_" + noise(37)):
        assert propose(world, skill_with(wrap(f"Use {token} here.")), "one").status_code == 201


def test_spans_count_the_masked_text(world):
    proposal = world.agent.settled(
        ok(propose(world, {"text": f"🔑 {TOKEN} ann.lee@acme-mail.com"}))
    )
    [edit] = world.reviewer.read(f"/proposals/{proposal['id']}/diff")["edits"]
    assert {edit["new"][f["start"] : f["end"]] for f in findings(proposal) if "start" in f} == {
        "[masked credential: github-token]",
        "ann.lee@acme-mail.com",
    }
