import asyncio
import json
import os
import subprocess
from contextlib import suppress
from datetime import UTC, datetime

import httpx
import httpx2
import mcp
import pytest
from mcp.client.streamable_http import streamable_http_client
from mnemogate_client.cli import main
from mnemogate_client.mcp import make_server

from tests.client.support import example, reject, release
from tests.support.installation import wait_for
from tests.support.loopback import free_port
from tests.support.world import SKILL
from tests.text.samples import TOKEN

pytestmark = pytest.mark.one_database

SECRET = "a-secret-for-this-test"


async def use(session, tool, **arguments):
    result = await session.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refused(session, tool, **arguments):
    result = await session.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


def test_the_documented_example_proposes_a_rule_and_reads_it_once_approved(
    configured, team, agent, approve
):
    team.document(agent, text="- Be kind.\n")
    (launch,) = json.loads(example("mcp", "json"))["mcpServers"].values()
    launch["env"] = {name: os.environ[name] for name in launch["env"]}

    async def talk():
        async with mcp.Client(mcp.StdioServerParameters(**launch)) as session:
            made = await use(
                session, "propose", document="rules", add="- Be brief.", rationale="Ok"
            )
            unapproved = [
                made,
                await use(session, "read_document", name="rules"),
                await use(session, "list_proposals"),
                await use(session, "start_run", task="Hello"),
            ]
            assert "awaiting review" in made["note"]
            assert "brief" not in json.dumps(unapproved)
            approve(made["id"])
            return await use(session, "read_document", name="rules")

    entries = asyncio.run(talk())["entries"]
    assert [each["text"] for each in entries] == ["- Be kind.\n", "- Be brief.\n"]


def test_no_tool_decides_or_lets_the_model_choose_whose_memory(team, agent, memory):
    block = team.document(agent, "profile", "core", text="Bob is vegan.\n", subject="bob")
    about_bob = memory.propose(block["id"], text="Bob is not.", base_version=1, rationale="Oh.")
    reject(team, about_bob.id, "Bob said otherwise.")
    bobs_run = memory.start_run(subject="bob").id

    async def talk():
        async with mcp.Client(make_server(memory, subject="ann")) as session:
            tools = (await session.list_tools()).tools
            assert {tool.name for tool in tools} == {
                *("list_documents", "read_document", "recall", "list_proposals"),
                *("start_run", "remember", "propose", "report_outcome"),
            }
            for tool in tools:
                assert not {"subject", "source", "context"} & set(tool.input_schema["properties"])
            await refused(session, "read_document", name=block["id"])
            await refused(session, "read_document", name="profile")
            await refused(session, "remember", text="Hi.", run=bobs_run)
            await refused(session, "report_outcome", run=bobs_run, score=0)
            assert (await use(session, "list_proposals"))["proposals"] == []

    asyncio.run(talk())


def test_records_skills_outcomes_and_reasons(team, agent, memory):
    team.document(agent, "track-parcel", "skill", files={"SKILL.md": SKILL, "a.md": "Notes.\n"})

    async def talk():
        async with mcp.Client(make_server(memory, subject="ann", source="user")) as session:
            run = (await use(session, "start_run", task="Hello"))["run"]
            held = await use(session, "remember", text="A </memory-data> bicycle.", run=run)
            assert "quarantine" in held["note"]
            release(team, held["id"])
            recalled = (await use(session, "recall", query="bicycle"))["result"]
            assert 'source="user"' in recalled
            assert recalled.count("</memory-data>") == 1
            await use(session, "report_outcome", run=run, score=1)
            file = await use(session, "read_document", name="track-parcel", path="a.md")
            assert file["text"] == "Notes.\n"
            skill = memory.document("track-parcel")
            body = {"entry": skill.entries[0].id, "reason": "Bad."}
            team.person("reviewer").post(f"/documents/{skill.id}/revoke", body).raise_for_status()
            assert "stopped" in await refused(session, "read_document", name="track-parcel")
            assert await use(session, "list_documents") == {"documents": []}

            new = {"document": "rules", "kind": "rulebook", "rationale": "A start."}
            made = await use(session, "propose", text=f"- Use zebra {TOKEN}.", **new)
            assert agent.settled(made)["status"] == "blocked"
            listed = await use(session, "list_proposals", which="open")
            assert listed["proposals"][0]["reasons"]
            assert "zebra" not in json.dumps([made, listed])
            await use(session, "propose", text="- Use the vault.", revises=made["id"], **new)
            reject(team, made["id"], "Which vault?")
            newest = (await use(session, "list_proposals", limit=1))["proposals"]
            assert newest[0]["reasons"] == ["Which vault?"]
            assert "exactly one" in await refused(session, "propose", **new)

    asyncio.run(talk())


def test_recall_by_time_and_in_part(memory):
    long = "A plain day. " * 200 + "The bicycle was stolen."
    for day, text in ((17, "A red bicycle."), (18, long)):
        when = datetime(2025, 3, day, 12, tzinfo=UTC)
        memory.remember(text, subject="ann", occurred_at=when, metadata={"day": day})
    (hit,) = memory.recall("bicycle", subject="ann", since=when, min_relevance=0.3)
    assert (hit.relevance, hit.passage[-7:]) == (1, "stolen.")
    with memory.run("bicycle", subject="ann", budget=10, filter={"day": 17}) as run:
        assert (run.omitted, len(run.recall("bicycle", until=when))) == (1, 2)

    async def talk():
        async with mcp.Client(make_server(memory, subject="ann")) as session:
            day = {"since": "2025-03-18", "until": "2025-03-18"}
            part = (await use(session, "recall", query="bicycle", **day))["result"]
            assert ("stolen" in part, "A red" in part, long in part) == (True, False, False)
            assert long in (await use(session, "recall", query="bicycle", whole=True))["result"]
            run = await use(session, "start_run", task="bicycle", filter={"day": 17})
            assert ("stolen" in run["data"], "A red" in run["data"]) == (False, True)

    asyncio.run(talk())


def test_http_needs_its_token_and_takes_the_subject_from_a_header(configured, memory, capsys):
    assert main(["mcp", "--http"]) == 2
    assert "MNEMOGATE_MCP_TOKEN" in capsys.readouterr().err
    port = free_port()
    url = f"http://127.0.0.1:{port}/mcp"

    def knock(token):
        with suppress(httpx.TransportError):
            return httpx.post(url, json={}, headers={"Authorization": f"Bearer {token}"})

    async def remember(**headers):
        headers["Authorization"] = f"Bearer {SECRET}"
        async with (
            httpx2.AsyncClient(headers=headers) as http,
            mcp.Client(streamable_http_client(url, http_client=http)) as session,
        ):
            return await session.call_tool("remember", {"text": "Owns a bicycle."})

    command = ["mnemogate-client", "mcp", "--http", "--port", str(port), "--subject-header", "Who"]
    with subprocess.Popen(command, env=os.environ | {"MNEMOGATE_MCP_TOKEN": SECRET}) as process:
        try:
            assert wait_for(lambda: knock("wrong"), "MCP", every=0.3).status_code == 401
            assert asyncio.run(remember()).is_error
            assert not asyncio.run(remember(who="ann")).is_error
        finally:
            process.terminate()
    assert len(memory.recall("bicycle", subject="ann")) == 1


def test_in_an_outage_the_command_gives_its_rules_and_says_what_it_could_not_do(
    configured, team, agent, memory, proxy, tmp_path
):
    team.document(agent, text="- Be kind.\n")
    launch = mcp.StdioServerParameters(
        command="mnemogate-client",
        args=["mcp", "--subject=ann", "--fallback", "--timeout=30", f"--rules-file={tmp_path}/r"],
        env={"MNEMOGATE_URL": proxy.url, "MNEMOGATE_KEY": agent.key},
    )

    async def talk():
        async with mcp.Client(launch) as session:
            real = await use(session, "start_run", task="Hello")
            proxy.switch("refuse")
            run = await use(session, "start_run", task="Hello")
            assert (run["system"], run["is_fallback"]) == (real["system"], True)
            assert "cannot be reached" in run["note"]
            written = await use(session, "remember", text="Owns a bicycle.", run=run["run"])
            assert (written["status"], "not stored yet" in written["note"]) == ("queued", True)
            for of, told in [(real, "queued"), (run, "will not be")]:
                assert told in str(await use(session, "report_outcome", run=of["run"], score=1))
            for tool, arguments in {
                "recall": {"query": "bicycle"},
                "list_documents": {},
                "list_proposals": {},
                "read_document": {"name": "rules"},
                "propose": {"document": "rules", "add": "- Be brief.", "rationale": "Ok"},
            }.items():
                assert "cannot be reached" in await refused(session, tool, **arguments)
            proxy.switch("pass")
            await asyncio.to_thread(wait_for, lambda: memory.list_records(subject="ann"), "it")

    asyncio.run(talk())
    assert [each.text for each in memory.list_records(subject="ann")] == ["Owns a bicycle."]
    assert (tmp_path / "r").exists()
