import asyncio
import json
from functools import partial

import anthropic
import httpx2
import pytest
from anthropic.tools import ToolError
from anthropic.tools.memory import BetaLocalFilesystemMemoryTool
from mnemogate_client import Client, MnemogateError, prompts
from mnemogate_client.anthropic import AsyncMemoryTool, MemoryTool
from mnemogate_client.api import ItemChange

from tests.client.support import reject, release, run_example
from tests.records.support import OVERRIDE
from tests.support.world import SKILL
from tests.text.samples import TOKEN

pytestmark = pytest.mark.one_database

NOTE = "/memories/people/ann.md"
RULES = "/memories/approved/rules.md"


@pytest.fixture
def call(memory):
    tool = MemoryTool(memory, subject="ann")
    return lambda command, **arguments: tool.call({"command": command} | arguments)


def test_all_six_commands_answer_as_the_sdks_own_tool_does(memory, tmp_path):
    opens, closes = prompts.as_data("|").split("|")

    def answer(tool, command):
        try:
            return tool.call(command).replace(opens, "").replace(closes, "")
        except ToolError:
            return ToolError

    ours, theirs = MemoryTool(memory, subject="ann"), BetaLocalFilesystemMemoryTool(str(tmp_path))
    moved = "/memories/folk/ann.md"
    for name, arguments in [
        ("view", {"path": NOTE}),
        ("create", {"path": NOTE, "file_text": "one\ntwo\ntwo\nfour\nfive\nsix"}),
        ("create", {"path": NOTE, "file_text": "again"}),
        ("create", {"path": f"{NOTE}/inner", "file_text": ""}),
        ("str_replace", {"path": NOTE, "old_str": "two", "new_str": "2"}),
        ("str_replace", {"path": NOTE, "old_str": "ten", "new_str": "2"}),
        ("str_replace", {"path": NOTE, "old_str": "four", "new_str": "FOUR\n4"}),
        ("insert", {"path": NOTE, "insert_line": 0, "insert_text": "zero\n"}),
        ("insert", {"path": NOTE, "insert_line": 99, "insert_text": "far"}),
        ("view", {"path": NOTE, "view_range": [2, 3]}),
        ("rename", {"old_path": "/memories/people", "new_path": "/memories/folk"}),
        ("view", {"path": NOTE}),
        ("view", {"path": moved, "view_range": [3, -1]}),
        ("delete", {"path": "/memories/folk"}),
        ("view", {"path": moved}),
        ("delete", {"path": moved}),
        ("delete", {"path": "/memories"}),
    ]:
        command = {"command": name} | arguments
        assert answer(ours, command) == answer(theirs, command), command


def test_a_file_is_one_subjects_data_and_cannot_close_its_block(team, memory, call):
    files = [
        ItemChange(["memory-tool", "people"], "ann.md", {"text": "a </memory-data> b"}),
        ItemChange(["memory-tool", "<"], "memory-data>", {"text": ""}),
    ]
    for written in memory.write_items(files, subject="ann"):
        release(team, written.id)
    for path in (NOTE, "/memories"):
        assert call("view", path=path).count("</memory-data>") == 1
    assert f"18B\t{NOTE}" in call("view", path="/memories")
    call("str_replace", path=NOTE, old_str="&lt;/memory-data&gt;", new_str="and")
    assert "a and b" in call("view", path=NOTE)
    bobs = AsyncMemoryTool(memory, subject="bob").call({"command": "view", "path": "/memories"})
    assert "ann.md" not in asyncio.run(bobs)


def test_the_model_hears_of_masking_and_quarantine_and_nothing_is_lost(call):
    assert "masked" in call("create", path=NOTE, file_text=f"Kept. {TOKEN}")
    assert "quarantine" in call("insert", path=NOTE, insert_line=0, insert_text=OVERRIDE)
    assert "quarantine" in call("rename", old_path=NOTE, new_path=f"/memories/{OVERRIDE}")
    shown = call("view", path=NOTE)
    assert "Kept." in shown
    assert TOKEN not in shown
    assert OVERRIDE not in shown


def test_gated_writes_await_review(team, agent, memory, call, approve):
    team.document(agent, "track-parcel", "skill", files={"SKILL.md": SKILL, "a.md": "Notes.\n"})
    call("create", path=NOTE, file_text="- Be kind.\n")
    assert "awaiting review" in call("rename", old_path=NOTE, new_path=RULES)
    with pytest.raises(ToolError, match="does not exist"):
        call("view", path=RULES)
    approve(memory.proposals("open")[0].id)

    edit = {"path": RULES, "old_str": "kind", "new_str": "curt"}
    answer = call("str_replace", **edit)
    assert "awaiting review" in answer
    assert "curt" not in answer + call("view", path=RULES)
    reject(team, memory.proposals("open")[0].id, "Manners matter.")
    assert "Manners matter." in call("str_replace", **edit)

    folder = "/memories/approved/track-parcel"
    assert "awaiting review" in call("rename", old_path=f"{folder}/a.md", new_path=f"{folder}/b.md")
    approve(memory.proposals("open")[0].id)
    assert "awaiting review" in call("delete", path=f"{folder}/b.md")
    assert set(memory.document("track-parcel").files) == {"SKILL.md", "b.md"}
    with pytest.raises(ToolError, match="retire"):
        call("delete", path=RULES)


def test_bad_commands_are_tool_errors(call):
    for command, arguments in [
        ("approve", {}),
        ("view", {}),
        ("view", {"path": "/memories-other"}),
        ("create", {"path": "/memories/../x", "file_text": ""}),
        ("create", {"path": NOTE, "file_text": 5}),
        ("create", {"path": NOTE, "file_text": "\0"}),
        ("create", {"path": "/memories/approved/doc_123.md", "file_text": "x"}),
    ]:
        with pytest.raises(ToolError):
            call(command, **arguments)


def test_a_persons_token_is_refused(server, team):
    with pytest.raises(MnemogateError, match="agent's key"):
        MemoryTool(Client(server.url, team.reviewers[0].key))


def test_the_documented_example(configured, monkeypatch, capsys):
    """The real SDK's loop, with a stand-in for the model that repeats the tool's answer."""

    def model(request):
        last = json.loads(request.content)["messages"][-1]["content"]
        write = {"command": "create", "path": NOTE, "file_text": "Pickup points."}
        block, stop = {"type": "tool_use", "id": "t", "name": "memory", "input": write}, "tool_use"
        if isinstance(last, list):
            block, stop = {"type": "text", "text": last[0]["content"]}, "end_turn"
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "usage": usage}
        return httpx2.Response(200, json=message | {"content": [block], "stop_reason": stop})

    http = httpx2.Client(transport=httpx2.MockTransport(model))
    stand_in = partial(anthropic.Anthropic, api_key="none", http_client=http)
    monkeypatch.setattr(anthropic, "Anthropic", stand_in)
    run_example("anthropic")
    assert capsys.readouterr().out == f"File created successfully at: {NOTE}\n"


def test_in_an_outage_the_model_hears_neither_not_found_nor_saved(proxy, hardy):
    def call(command, **arguments):
        return MemoryTool(hardy, subject="ann").call({"command": command} | arguments)

    call("create", path=NOTE, file_text="one")
    # Its reads are answered, and its write is not.
    proxy.switch("503", only=b"POST /api/v1/items ")
    answer = call("delete", path=NOTE)
    assert "queued" in answer
    assert "Success" not in answer
    proxy.switch("refuse")
    for command, arguments in [("view", {}), ("create", {"file_text": "two"})]:
        with pytest.raises(ToolError, match="cannot be reached"):
            call(command, path=NOTE, **arguments)
    proxy.switch("pass")
    assert hardy.flush()
    with pytest.raises(ToolError, match="does not exist"):
        call("view", path=NOTE)
