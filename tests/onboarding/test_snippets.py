"""Each snippet, run as it is shown, against a real server."""

import asyncio
import json
import os
import subprocess

import mcp
import pytest

from governance.onboarding.snippets import snippets
from tests.client.conftest import configured  # noqa: F401

pytestmark = [pytest.mark.one_database, pytest.mark.usefixtures("configured")]

RULE = "Keep answers short."


@pytest.fixture(scope="module")
def team(server):
    return server.team(solo=True)


@pytest.fixture
def agent(team, request):
    return team.agent(request.node.name[-60:])


@pytest.fixture
def shown(server, agent, settings, monkeypatch, configured):  # noqa: F811
    monkeypatch.delenv("MNEMOGATE_URL")
    monkeypatch.delenv("MNEMOGATE_KEY")
    settings.BASE_URL = server.url
    return snippets(agent.key, None)


@pytest.fixture
def approve(team):
    def approve_the_one_that_waits():
        proposals = team.reviewers[0].read("/proposals")["results"]
        [waiting] = [each for each in proposals if each["status"] != "applied"]
        assert team.approve(waiting)["status"] == "applied"

    return approve_the_one_that_waits


def shell(script, folder):
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    command = ["sh", "-ec", script]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def test_a_coding_agents_file_is_governed_and_then_its_edit(shown, agent, approve, tmp_path):
    file = tmp_path / "AGENTS.md"
    file.write_text("# Rules\n\n- Use tabs.\n")
    *exports, _ = shown["push"].splitlines()
    shell(shown["push"], tmp_path)
    approve()
    edit = f'echo "- {RULE}" >> AGENTS.md'
    shell("\n".join([*exports, shown["pull"], edit, shown["push_edit"]]), tmp_path)
    assert RULE not in agent.read("/documents/agents")["text"]
    approve()
    shell("\n".join([*exports, shown["pull"], shown["check"]]), tmp_path)
    assert agent.read("/documents/agents")["text"] == file.read_text()


@pytest.mark.parametrize("kind", ["python", "langgraph"])
def test_a_program_prints_its_rule_only_once_that_is_approved(shown, approve, capsys, kind):
    exec(shown[kind], {})
    assert capsys.readouterr().out == "Nothing is approved yet.\n"
    approve()
    exec(shown[kind], {})
    assert RULE in capsys.readouterr().out


def test_plain_http(shown, approve, tmp_path):
    shell(shown["propose"], tmp_path)
    approve()
    assert RULE in json.loads(shell(shown["read"], tmp_path))["text"]


def test_mcp(shown, agent, approve):
    async def propose():
        [launch] = json.loads(shown["mcp"])["mcpServers"].values()
        wish = {"document": "first-rules", "kind": "rulebook", "text": f"- {RULE}"}
        async with mcp.Client(mcp.StdioServerParameters(**launch)) as session:
            await session.call_tool("propose", wish | {"rationale": "I was asked to."})

    asyncio.run(propose())
    approve()
    assert RULE in agent.read("/documents/first-rules")["text"]
