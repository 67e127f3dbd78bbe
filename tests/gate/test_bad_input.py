"""Bad input gets a 4xx problem that names the cause, and stores nothing."""

import json

import pytest

from memory import limits
from tests.support.tables import nothing_stored
from tests.support.world import SKILL, add, entry_with, refusal

NEW = {"document": "new", "kind": "rulebook", "rationale": "Why."}
TEXT = NEW | {"text": "- A rule."}


def skill(files):
    return NEW | {"kind": "skill", "files": {"SKILL.md": SKILL} | files}


BODIES = {
    "cut short": (b'{"document": ', 400, "not valid JSON"),
    "no object": (b"[]", 400, "JSON object"),
    "null": (b"null", 400, "JSON object"),
    "empty": (b"", 400, "document"),
    "not UTF-8": (b'{"text": "\xe9"}', 400, "UTF-8"),
    "key twice": (b'{"text": "a", "text": "b"}', 400, "twice"),
    "NaN": (b'{"base_version": NaN}', 400, "finite"),
    "deep": (b'{"text": ' + b"[" * 40 + b"]" * 40 + b"}", 400, "nested"),
    "very deep": (b"[" * 100_000, 400, "nested"),
    "unknown field": (TEXT | {"status": "applied"}, 400, "status: Unknown field"),
    "unknown inner field": (NEW | {"changes": [add("A", id="x")]}, 400, "changes/0/id"),
    "no content": (NEW, 400, "exactly one"),
    "two contents": (TEXT | {"changes": [add("A")]}, 400, "exactly one"),
    "files of a rulebook": (NEW | {"files": {"a.md": "A"}}, 400, "Only a skill"),
    "number for text": (NEW | {"text": 5}, 400, "text"),
    "text for number": (TEXT | {"base_version": "1"}, 400, "valid integer"),
    "flag for number": (TEXT | {"base_version": True}, 400, "valid integer"),
    "fraction": (TEXT | {"base_version": 1.5}, 400, "valid integer"),
    "huge number": (TEXT | {"base_version": 2**70}, 400, "base_version"),
    "list for kind": (TEXT | {"kind": ["core"]}, 400, "kind"),
    "object for list": (NEW | {"changes": add("A")}, 400, "changes"),
    "null change": (NEW | {"changes": [None]}, 400, "changes/0"),
    "text for change": (NEW | {"changes": ["add"]}, 400, "changes/0"),
    "unknown op": (NEW | {"changes": [{"op": "respace"}]}, 400, "changes/0/op"),
    "missing operand": (NEW | {"changes": [{"op": "move", "entry": "e"}]}, 400, "after"),
    "unknown entry": (NEW | {"changes": [add("A", after="ent_none")]}, 400, "no entry"),
    "words for evidence": (TEXT | {"evidence": ["Ann said so"]}, 400, "evidence[0]"),
    "blank rationale": (TEXT | {"rationale": " "}, 400, "rationale"),
    "bad name": (TEXT | {"document": "My Rules"}, 400, "lower-case"),
    "name and line end": (TEXT | {"document": "new\n"}, 400, "lower-case"),
    "NUL": (NEW | {"text": "a\0"}, 400, "NUL"),
    "NUL in a key": (skill({"a\0": "A"}), 400, "NUL"),
    "lone surrogate": (TEXT | {"rationale": "\ud83d"}, 400, "surrogate"),
    "parent path": (skill({"a/../../b.md": "A"}), 400, "leaves its folder"),
    "absolute path": (skill({"/tmp/a.md": "A"}), 400, "absolute"),
    "backslash": (skill({"..\\a.md": "A"}), 400, "backslash"),
    "empty path": (skill({"": "A"}), 400, "path"),
    "path twice": (skill({"skill.md": "A"}), 400, "letter case"),
    "bad base64": (skill({"a.png": {"base64": "é!"}}), 400, "base64"),
    "number for file": (skill({"a.md": 5}), 400, "A file is text"),
    "long name": (TEXT | {"document": "a" * 101}, 400, "100"),
    "long path": (skill({"a/" * 128 + "a": "A"}), 400, "255"),
    "long subject": (TEXT | {"kind": "core", "subject": "a" * 256}, 413, "255"),
    "long rationale": (TEXT | {"rationale": "a" * 10_001}, 413, "10,000"),
    "long text": (NEW | {"text": "a" * 1_000_001}, 413, "1,000,000"),
    "many entries": (NEW | {"text": "#\n" * 20_001}, 413, "20,000"),
    "many changes": (NEW | {"changes": [add("A")] * 2_001}, 400, "2000"),
    "much evidence": (TEXT | {"evidence": ["rec_1"] * 101}, 400, "100"),
    "many files": (skill({f"{n}.md": "A" for n in range(500)}), 413, "500"),
}


def post(caller, path, body, content_type="application/json"):
    data = body if isinstance(body, bytes) else json.dumps(body)
    headers = {"Idempotency-Key": "one"}
    with nothing_stored():
        return caller.api.generic("POST", f"/api/v1{path}", data, content_type, headers=headers)


@pytest.mark.parametrize("case", BODIES)
def test_a_bad_proposal(world, case):
    body, status, cause = BODIES[case]
    assert cause in refusal(post(world.agent, "/proposals", body), status)


def test_a_body_or_file_past_its_limit(world):
    body = b" " * (limits.REQUEST_BYTES + 1)
    assert "16 MiB" in refusal(post(world.agent, "/proposals", body), 413)
    large = skill({"a.md": "a" * (limits.FILE_BYTES + 1)})
    assert "a.md" in refusal(post(world.agent, "/proposals", large), 413)


def test_another_media_type(world):
    form = "application/x-www-form-urlencoded"
    assert form in refusal(post(world.agent, "/proposals", b"a=1", form), 415)


def test_bad_bodies_on_the_other_routes(world, rules):
    proposal = "/proposals/" + world.agent.propose("rules", changes=[add("- Be brief.")])["id"]
    approve, entry = {"decision": "approve", "revision": 1}, entry_with(rules, "Refund")
    for path, body, cause in (
        (f"{proposal}/decisions", {"decision": "approve"}, "revision"),
        (f"{proposal}/decisions", approve | {"decision": "yes"}, "decision"),
        (f"{proposal}/decisions", approve | {"revision": "1"}, "revision"),
        (f"{proposal}/decisions", approve | {"waive": ["fnd_1"]}, "waive"),
        (f"{proposal}/comments", {"text": "Hm.", "entry": "ent_none"}, "entry"),
        (f"{proposal}/withdraw", {"force": True}, "force"),
        (f"{proposal}/revisions", {"rationale": "Why.", "text": "- A"}, "base_version"),
        ("/documents/rules/lock", {"entry": entry, "locked": "no"}, "locked"),
        ("/documents/rules/revoke", {"entry": entry}, "reason"),
        ("/documents/rules/baseline", {"version": 0}, "version"),
        ("/documents/rules/rollback", {"version": -1, "rationale": "Why."}, "version"),
        ("/subjects", {"subject": "ann", "identifiers": "Ann"}, "identifiers"),
    ):
        assert cause in refusal(post(world.admin, path, body), 400), body


def test_odd_ids_and_query_values(world, rules):
    for path, status in {
        "/documents/%00": 400,
        "/documents/%ED%A0%80": 404,
        "/documents/doc_%F0%9F%98%80": 404,
        "/documents/" + "a" * 5_000: 404,
        "/documents/rules/": 404,
        "/documents/rules?version=0": 404,
        "/documents/rules?version=-1": 400,
        "/documents/rules?version=%C2%B2": 400,
        "/documents/rules?version=" + "9" * 30: 400,
        "/documents?limit=0": 400,
        "/documents?limit=501": 400,
        "/documents?limit=many": 400,
        "/documents?cursor=%00": 400,
        "/proposals?status=merged": 400,
        f"/proposals/{rules['id']}": 404,
        "/proposals/prp_1/withdraw": 405,
        "/nothing": 404,
    }.items():
        assert refusal(world.agent.get(path), status), path
