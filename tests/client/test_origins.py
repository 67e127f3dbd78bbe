"""The client and each adapter say where a record came from."""

import asyncio
import json

import httpx
import mcp
import pytest
from langgraph.graph import START, StateGraph
from mnemogate_client import AsyncClient, Client, api
from mnemogate_client.anthropic import MemoryTool
from mnemogate_client.api import ItemChange
from mnemogate_client.langgraph import MnemogateStore
from mnemogate_client.mcp import make_server

pytestmark = pytest.mark.one_database

PAGE = "https://help.example/returns"


def origins(memory):
    return [each.origin for each in memory.list_records(subject="ann")][::-1]


def test_the_client_writes_origins_and_lists_by_them(memory, server, agent, monkeypatch):
    monkeypatch.setattr(api, "_RECORDS_AT_ONCE", 2)
    with memory.run(subject="ann", metadata={"trace": "4bf9"}) as run:
        run.remember("One", origin=PAGE)
    assert run.served.metadata == {"trace": "4bf9"}
    records = [{"text": "Two", "subject": "ann"}, {"text": "3", "subject": "ann", "origin": "mail"}]
    memory.remember_all(records, origin=f"{PAGE}/2")
    memory.write_items([ItemChange(["n"], "k", {"a": 1})], subject="ann", origin="tool:crm")
    assert origins(memory) == [PAGE, f"{PAGE}/2", "mail", "tool:crm"]
    assert memory.item(["n"], "k", subject="ann").origin == "tool:crm"

    async def awaited():
        async with (
            AsyncClient(server.url, agent.key) as client,
            client.run(metadata={"ticket": 7}) as run,
        ):
            found = await client.list_records(subject="ann", origin=PAGE, limit=1)
            return run.served.metadata, [(each.text, each.subject) for each in found]

    assert asyncio.run(awaited()) == ({"ticket": 7}, [("Two", "ann")])


def test_a_server_that_knows_neither_field_is_not_sent_them(server, agent):
    sent = []
    http = httpx.Client(event_hooks={"request": [lambda r: sent.append(json.loads(r.content))]})
    with Client(server.url, agent.key, http=http) as client:
        client.start_run()
        client.remember("One", origin=None)
        client.remember_all([{"text": "Two", "origin": None}])
        client.write_items([ItemChange(["n"], "k", {})])
    assert len(sent) == 4
    assert not [name for name in ("origin", "metadata") if name in json.dumps(sent)]


def test_a_model_states_an_origin_but_never_over_a_bound_one(memory):
    async def remember(bound, **stated):
        async with mcp.Client(make_server(memory, subject="ann", origin=bound)) as session:
            await session.call_tool("remember", {"text": "Returns are free."} | stated)

    asyncio.run(remember(None, origin=PAGE))
    asyncio.run(remember("chat:9", origin=PAGE))
    assert origins(memory) == [PAGE, "chat:9"]
    (bound,) = memory.list_records(subject="ann", text=PAGE)
    assert bound.metadata == {"stated_origin": PAGE}


def test_the_memory_tool_and_the_store_pass_one_on(memory):
    for name, origin in {"a": "chat:9", "b": lambda: PAGE}.items():
        create = {"command": "create", "path": f"/memories/{name}", "file_text": "Hi."}
        MemoryTool(memory, subject="ann", origin=origin).call(create)
    store = MnemogateStore(
        memory, subject="ann", origin="graph", origin_key="page", private=[("n",)]
    )
    store.put(("n",), "outside", {"a": 1})
    builder = StateGraph(dict).add_node("put", lambda _: store.put(("n",), "inside", {"a": 1}))
    builder.add_edge(START, "put").compile().invoke({}, {"configurable": {"page": "mail:17"}})
    assert origins(memory) == ["chat:9", PAGE, "graph", "mail:17"]
