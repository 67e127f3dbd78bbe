"""The real deepagents, with a model that says what it is told to."""

import asyncio
from dataclasses import dataclass

import httpx
import pytest
from deepagents import create_deep_agent
from deepagents.backends import StoreBackend
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.base import BaseCheckpointSaver
from mnemogate_client import Client
from mnemogate_client.deepagents import MnemogateBackend
from mnemogate_client.langgraph import MnemogateSaver, MnemogateStore, NotAsSent

from tests.client.support import run_example
from tests.support.world import SKILL

pytestmark = pytest.mark.one_database

GATED = {("rules",): "rulebook"}
RULES = "- Be kind.\n- Offer a voucher.\n"
HELLO = {"messages": [("user", "Hello")]}
EDIT = {"file_path": "/AGENTS.md", "old_string": "kind", "new_string": "brief"}


class Scripted(BaseChatModel):
    calls: list = []
    prompts: list = []

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, *_, **__):
        return self

    def _generate(self, messages, *_, **__):
        self.prompts.append(messages[0].text)
        calls = [self.calls.pop(0)] if self.calls else []
        made = [{"name": n, "args": a, "id": f"call-{len(self.prompts)}"} for n, a in calls]
        return ChatResult(generations=[ChatGeneration(message=AIMessage("Ok", tool_calls=made))])


@dataclass
class Context:
    user_id: str


def answers(state):
    return [each.text for each in state["messages"] if each.type == "tool"]


def test_the_plain_backend_reads_approved_text_and_proposes(team, agent, memory, approve):
    team.document(agent, "agents", text=RULES)
    team.document(agent, "track-parcel", "skill", files={"SKILL.md": SKILL, "notes.md": "Scan.\n"})
    made = []
    model = Scripted(
        calls=[
            ("edit_file", EDIT),
            ("write_file", {"file_path": "/team/style.md", "content": "- Use short words.\n"}),
            ("write_file", {"file_path": "/skills/track-parcel/notes.md", "content": "Ring.\n"}),
            ("ls", {"path": "/"}),
            ("read_file", {"file_path": "/AGENTS.md"}),
            ("grep", {"pattern": "Scan."}),
            ("glob", {"pattern": "**/*.md"}),
        ]
    )
    store = MnemogateStore(memory, subject="ann", gated=GATED, on_proposal=made.append)
    backend = StoreBackend(namespace=lambda _: ("rules",), store=store)
    graph = create_deep_agent(model, backend=backend, memory=["/AGENTS.md"], skills=["/skills/"])
    with pytest.warns(NotAsSent, match="awaiting review"):
        *_, listed, read, grepped, globbed = answers(graph.invoke(HELLO))
    assert "Be kind." in model.prompts[-1]
    assert "Find where a parcel is" in model.prompts[-1]
    assert ("/AGENTS.md" in listed, "/skills/" in listed, "team" in listed) == (True, True, False)
    assert ("Be kind." in read, "track-parcel/notes.md" in grepped) == (True, True)
    assert globbed.count(".md") == 3
    assert [each.document for each in made] == ["agents", "team--style", "track-parcel"]

    for each in made:
        approve(each.id)
    paths = ["/AGENTS.md", "/team/style.md", "/skills/track-parcel/notes.md"]
    assert [each.content.decode() for each in backend.download_files(paths)] == [
        RULES.replace("kind", "brief"),
        "- Use short words.\n",
        "Ring.\n",
    ]
    assert [each["path"] for each in backend.ls("/team").entries] == ["/team/style.md"]
    assert [each.key for each in store.search(("rules",))] == ["agents", "team--style"]

    ours = MnemogateBackend(namespace=lambda _: ("rules",), store=store)
    for result, told in [
        (ours.delete("/AGENTS.md"), "retire"),
        (asyncio.run(ours.adelete("/skills/track-parcel")), "retire"),
        (ours.write("/run.sh", "ls"), "NAME.md"),
        (ours.write("/conversation_history/1.md", "Ann said"), "no rule"),
        (ours.delete("/skills/track-parcel/notes.md"), "awaiting review"),
    ]:
        assert told in result.error
    assert len(made) == 4


def test_the_documented_example_tells_the_model_and_lets_go_of_a_revoked_rule(
    configured, team, agent, memory, monkeypatch
):
    document = team.document(agent, "agents", text=RULES)
    team.document(agent, "track-parcel", "skill", files={"SKILL.md": SKILL})
    model = Scripted(
        calls=[
            ("edit_file", EDIT | {"file_path": "/rules/AGENTS.md"}),
            ("write_file", {"file_path": "/notes/pets.md", "content": "Ferrets."}),
        ]
    )
    monkeypatch.setattr("deepagents.graph.resolve_model", lambda _: model)
    names = run_example("deepagents")
    proposed, noted = answers(names["state"])
    assert ("awaiting review" in proposed, "Success" in proposed) == (True, False)
    assert noted == "Updated file /notes/pets.md"
    assert memory.item(["notes"], "/pets.md", subject="cust-42").value["content"] == "Ferrets."
    assert ("voucher" in model.prompts[-1], "track-parcel" in model.prompts[-1]) == (True, True)

    skill = agent.read("/documents/track-parcel")
    for each in (document, skill):
        revoke = {"entry": each["entries"][-1]["id"], "reason": "Wrong."}
        team.reviewers[0].post(f"/documents/{each['id']}/revoke", revoke).raise_for_status()
    again = names["agent"].ainvoke(HELLO, names["thread"], context=names["Context"]("cust-42"))
    assert len(asyncio.run(again)["messages"]) == 8
    prompt = model.prompts[-1]
    assert ("Be kind." in prompt, "voucher" in prompt, "track-parcel" in prompt) == (
        True,
        False,
        False,
    )


def test_in_an_outage_it_has_its_rules_and_hears_no_false_answer(team, agent, proxy, hardy):
    team.document(agent, "agents", text=RULES)
    store = MnemogateStore(hardy, subject="ann", gated=GATED)
    backend, model = MnemogateBackend(namespace=lambda _: ("rules",), store=store), Scripted()
    graph = create_deep_agent(model, backend=backend, memory=["/AGENTS.md"])
    graph.invoke(HELLO)
    proxy.switch("refuse")
    model.calls += [("edit_file", EDIT), ("read_file", {"file_path": "/new.md"})]
    model.calls += [("grep", {"pattern": "refund"})]
    assert ["cannot be reached" in each for each in answers(graph.invoke(HELLO))] == [True] * 3
    assert "Be kind." in model.prompts[-1]


def test_reads_stay_flat_over_ten_turns_of_a_thread(server, agent):
    sent, reads = [], []
    http = httpx.Client(timeout=60, event_hooks={"request": [lambda r: sent.append(r.url.path)]})
    with Client(server.url, agent.key, http=http) as client:
        saver = MnemogateSaver(client, subject_key="user_id")
        graph = create_deep_agent(Scripted(), checkpointer=saver, context_schema=Context)
        thread = {"configurable": {"thread_id": "1"}}
        for turn in range(10):
            sent.clear()
            if turn % 2:
                state = asyncio.run(graph.ainvoke(HELLO, thread, context=Context("ann")))
            else:
                state = graph.invoke(HELLO, thread, context=Context("ann"))
            reads.append(sent.count("/api/v1/threads/search"))
        assert (len(state["messages"]), reads) == (20, [1] + [3] * 9)

        # A branch from the second turn, whose ancestors lie far behind the other branch's steps.
        hers = {"configurable": {"thread_id": "1", "user_id": "ann"}}
        ends = [each for each in saver.list(hers) if each.metadata["source"] == "input"]
        assert len(graph.invoke(HELLO, ends[-3].parent_config)["messages"]) == 6
        walk = {"config": saver.get_tuple(hers).config, "channels": ["messages"]}
        plain = BaseCheckpointSaver.get_delta_channel_history(saver, **walk)
        assert saver.get_delta_channel_history(**walk) == plain
