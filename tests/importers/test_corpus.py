"""Real exports. What each holds is counted here, without the readers."""

import json

import pytest
from django.core.management import CommandError

from memory.records.models import Record
from tests.gate.commands import run_import
from tests.importers.support import stored
from tests.support import corpus
from tests.support.tables import nothing_stored

pytestmark = pytest.mark.one_database


def imports_once(world, path, records, proposals=0):
    assert world.agent
    assert world.admin
    with nothing_stored():
        preview = run_import(world, path, "--dry-run")
    answer = run_import(world, path)
    assert (answer["records"], len(answer["proposals"])) == (records, proposals)
    assert (preview["records"], len(preview["documents"])) == (records, proposals)
    assert (preview["skipped"], preview["quarantined"]) == (
        answer["skipped"],
        answer["quarantined"],
    )
    assert Record.objects.count() == records
    with nothing_stored():
        again = run_import(world, path)
    assert len(again["skipped"]) == len(answer["skipped"]) + records + proposals
    assert not any(stored("repeats"))
    return answer


@pytest.mark.parametrize("path", corpus.each("exports/mem0-doc-examples"))
def test_mem0(world, path):
    reply = json.loads(path.read_text())
    rows = reply.get("results") or reply["data"]
    assert imports_once(world, path, len(rows))["skipped"] == []
    assert stored("text", "scope__subject__external_id", "status") == [
        (row["memory"], row.get("user_id") or reply["scope"]["user_id"], "live") for row in rows
    ]


@pytest.mark.parametrize("path", corpus.each("exports/mcp-memory"))
def test_mcp_memory(world, path):
    items = [json.loads(line) for line in path.read_text().splitlines()]
    facts = [
        (item["name"], each)
        for item in items
        if "name" in item
        for each in item["observations"] or [""]
    ]
    edges = [(item["from"], item["relationType"], item["to"]) for item in items if "to" in item]
    distinct = len({*facts, *edges})
    answer = imports_once(world, path, distinct)
    assert len(answer["skipped"]) == len(facts) + len(edges) - distinct
    assert set(stored("head", "predicate", "tail")) == {*edges, ("", "", "")}


@pytest.mark.parametrize("path", corpus.each("exports/letta"))
def test_letta(world, path):
    assert world.agent
    file = json.loads(path.read_text())
    file = json.loads(file) if isinstance(file, str) else file
    blocks = [each for each in file.get("blocks", file.get("core_memory")) if each["value"].strip()]
    messages = [json.dumps(each) for each in file.get("agents", [file])[0]["messages"]]
    marks = {'"role": "user"': "user_message", '"role": "assistant"': '"name": "send_message"'}
    said = sum(role in each and mark in each for each in messages for role, mark in marks.items())
    if not (said or blocks or file.get("skills")):
        with pytest.raises(CommandError, match="Nothing was imported"):
            run_import(world, path)
        return
    answer = imports_once(world, path, said, len(blocks) + len(file.get("skills", [])))
    assert sum(", message " in each["where"] for each in answer["skipped"]) == len(messages) - said
    assert {world.admin.settled({"id": each})["status"] for each in answer["proposals"]} <= {
        "pending"
    }
