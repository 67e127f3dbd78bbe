import asyncio
import operator
import warnings
from dataclasses import dataclass
from itertools import count
from typing import Annotated, TypedDict

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from langgraph.checkpoint.conformance import checkpointer_test, validate
from langgraph.graph import START, StateGraph
from langgraph.store.base import (
    GetOp,
    InvalidNamespaceError,
    Item,
    ListNamespacesOp,
    MatchCondition,
    PutOp,
    SearchOp,
)
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command, interrupt
from mnemogate_client import MnemogateError, Unreachable
from mnemogate_client.api import ItemChange, Part
from mnemogate_client.langgraph import MnemogateSaver, MnemogateStore, NotAsSent, NotShared

from tests.client.support import release, run_example
from tests.records.support import OVERRIDE
from tests.text.samples import TOKEN

pytestmark = pytest.mark.filterwarnings("ignore::mnemogate_client.langgraph.NotShared")

_subjects = count()

labels = st.sampled_from(["a", "A", "a/b", "é %2F"])
namespaces = st.sampled_from([("a",), ("A",), ("a/b",), ("a", "A"), ("a", "é %2F", "a")])
keys = st.sampled_from(["k", "K", "k ", "", "A/k"])
numbers = st.sampled_from([0, 1, 1.5, "2"])
scalars = st.sampled_from([None, True, 1, "x", "X", "x.", 'a "b"\n'])
fields = scalars | st.lists(scalars, max_size=2) | st.fixed_dictionaries({"in": scalars})
values = st.fixed_dictionaries({"n": numbers}, optional={"f": fields})
filters = st.fixed_dictionaries(
    {},
    optional={
        "n": st.dictionaries(st.sampled_from(["$gt", "$gte", "$lt", "$lte"]), numbers, max_size=1),
        "f": fields | st.dictionaries(st.sampled_from(["$eq", "$ne"]), fields, max_size=1),
    },
)
paths = st.lists(labels | st.just("*"), min_size=1, max_size=2).map(tuple)
conditions = st.builds(MatchCondition, st.sampled_from(["prefix", "suffix"]), paths)
limits, offsets = st.sampled_from([10, 2, 0]), st.sampled_from([0, 0, 1])
puts = st.builds(PutOp, namespaces, keys, values, st.none(), st.none())
operations = st.one_of(
    puts,
    st.builds(PutOp, namespaces, keys, st.none(), st.none(), st.none()),
    st.builds(GetOp, namespaces, keys),
    st.builds(SearchOp, st.just(()) | namespaces, st.none() | filters, limits, offsets, st.none()),
    st.builds(
        ListNamespacesOp,
        st.lists(conditions, max_size=2).map(tuple),
        st.none() | st.integers(1, 2),
        limits,
        offsets,
    ),
)


class Reference(InMemoryStore):
    """It lists any namespace that was ever read or emptied, and searches them in the order in
    which they were first touched. Ours has neither habit."""

    def batch(self, ops):
        results = []
        for op in [*(e for e in ops if not isinstance(e, PutOp)), None]:
            held = sorted((name, items) for name, items in self._data.items() if items)
            self._data.clear()
            self._data.update(held)
            results += super().batch([op] if op else [e for e in ops if isinstance(e, PutOp)])
        return [None if isinstance(op, PutOp) else results.pop(0) for op in ops]


def plain(result):
    if isinstance(result, Item):
        return result.namespace, result.key, repr(result.value)
    return [*map(plain, result)] if isinstance(result, list) else result


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(
    st.lists(puts, min_size=6, max_size=14),
    st.lists(st.lists(operations, min_size=1, max_size=3), min_size=6, max_size=10),
)
def test_the_store_answers_as_the_in_memory_one_does(memory, filling, batches):
    ours, reference = MnemogateStore(memory, subject=f"s{next(_subjects)}"), Reference()
    for batch in [filling, *batches, [SearchOp((), limit=100), ListNamespacesOp()]]:
        assert plain(ours.batch(batch)) == plain(reference.batch(batch)), batch


def test_the_store_warns_of_what_it_will_not_give_back(memory):
    store = MnemogateStore(memory, subject="ann")
    with pytest.warns(NotAsSent, match="masked"):
        store.put(("notes",), "k", {"a": TOKEN})
    with pytest.warns(NotAsSent, match="quarantine"):
        asyncio.run(store.aput(("notes",), "k", {"a": OVERRIDE}))
    assert store.get(("notes",), "k").value["a"] not in (TOKEN, OVERRIDE)
    with pytest.raises(MnemogateError, match="user_id"):
        MnemogateStore(memory, subject_key="user_id").put(("notes",), "k", {})


def test_a_gated_namespace_serves_only_what_was_approved(memory, approve):
    made = []
    gated = {("rules",): "rulebook"}
    store = MnemogateStore(memory, subject="ann", gated=gated, on_proposal=made.append)
    memory.write_items([ItemChange(["rules"], "tone", {"text": "Planted."})], subject="ann")
    store.put(("rules",), "tone", {"text": "- Be brief.\n"})
    assert store.get(("rules",), "tone") is None
    assert store.search(("rules",)) == store.search(()) == []
    approve(made[0].id)
    (item,) = store.search(("rules",))
    assert item.value == {"text": "- Be brief.\n", "version": 1}
    store.put(("rules",), "tone", item.value)
    assert len(made) == 1
    with pytest.raises(InvalidNamespaceError):
        store.put(("rules", "inner"), "tone", {"text": "No."})
    with pytest.raises(MnemogateError, match="retire"):
        store.delete(("rules",), "tone")


def test_the_checkpointer_conforms(memory):
    @checkpointer_test(name="Mnemogate")
    async def saver():
        yield MnemogateSaver(memory, subject=f"s{next(_subjects)}")

    report = asyncio.run(validate(saver))
    assert report.passed_all_base(), {name: each.failures for name, each in report.results.items()}


def test_a_history_longer_than_a_page_is_read_whole(memory):
    for step in range(22):
        memory.save_parts("t", f"{step:02}", [Part("", b"\0")], subject="ann")
    steps = memory.thread_steps("t", subject="ann")
    assert [int(each.step) for each in steps] == list(range(21, -1, -1))


class Log(TypedDict):
    log: Annotated[list[str], operator.add]


def test_a_nested_graph_is_interrupted_and_resumed_for_one_subject(memory):
    def ask(_):
        return {"log": [interrupt("Sure?")]}

    inner = StateGraph(Log).add_node(ask).add_edge(START, "ask").compile()
    builder = StateGraph(Log).add_node("inner", inner).add_edge(START, "inner")
    graph = builder.compile(checkpointer=MnemogateSaver(memory, subject_key="user_id"))
    ann, bob = ({"configurable": {"thread_id": 1, "user_id": name}} for name in ("ann", "bob"))
    graph.invoke({"log": []}, ann)
    assert graph.get_state(ann, subgraphs=True).tasks[0].state.next == ("ask",)
    assert asyncio.run(graph.aget_state(ann, subgraphs=True)).tasks[0].state.next == ("ask",)
    assert graph.get_state(bob).next == ()
    assert asyncio.run(graph.ainvoke(Command(resume="Yes."), ann)) == {"log": ["Yes."]}
    first = list(graph.get_state_history(ann))[-1]
    assert graph.get_state(first.config).next == (START,)


@dataclass
class Context:
    user_id: str


@pytest.mark.one_database
def test_the_context_names_the_subject(memory):
    def note(state, runtime):
        runtime.store.put(("notes",), "last", {"log": state["log"]})

    inner = StateGraph(Log).add_node(note).add_edge(START, "note").compile()
    builder = StateGraph(Log, Context).add_node("inner", inner).add_edge(START, "inner")
    graph = builder.compile(
        store=MnemogateStore(memory, subject_key="user_id"),
        checkpointer=MnemogateSaver(memory, subject_key="user_id"),
    )
    thread = {"configurable": {"thread_id": "1"}}
    graph.invoke({"log": ["hers"]}, thread, context=Context("ann"))
    asyncio.run(graph.ainvoke({"log": ["his"]}, thread, context={"user_id": "bob"}))
    for subject, said in {"ann": "hers", "bob": "his"}.items():
        assert memory.item(["notes"], "last", subject=subject).value == {"log": [said]}
        theirs = {"configurable": {"thread_id": "1", "user_id": subject}}
        assert set(graph.get_state(theirs).values["log"]) == {said}
    with pytest.raises(MnemogateError, match="differ"):
        graph.invoke({"log": []}, theirs, context=Context("ann"))
    with pytest.raises(MnemogateError, match="no 'user_id'"):
        graph.invoke({"log": []}, thread)


def test_a_namespace_is_declared_shared_or_there_is_a_warning(memory, team):
    store = MnemogateStore(memory, subject_key="user_id", shared=[("faq",)], private=[("notes",)])
    ann, bob = store.for_subject("ann"), store.for_subject("bob")
    with pytest.warns(NotAsSent, match="quarantine") as held:
        ann.put(("faq", "returns"), "cost", {"a": "Free."})
    assert bob.search(("faq",)) == []
    release(team, str(held[0].message).split()[1].rstrip(":"))
    assert bob.get(("faq", "returns"), "cost").value == store.search(("faq",))[0].value
    with pytest.warns(NotShared, match="planning"):
        ann.put(("planning",), "k", {"a": 1})
    with warnings.catch_warnings(action="error", category=NotShared):
        ann.put(("notes", "old"), "k", {"a": 1})
        ann.put(("memories", "user-ann"), "k", {"a": 1})
    with pytest.raises(ValueError, match="private"):
        MnemogateStore(memory, shared=[("faq",)], private=[("faq", "mine")])


@pytest.mark.one_database
def test_in_an_outage_rules_are_read_puts_wait_and_nothing_passes_for_empty(
    team, agent, proxy, hardy
):
    team.document(agent, "tone", text="- Be kind.\n")
    store = MnemogateStore(hardy, subject="ann", gated={("rules",): "rulebook"})
    saver, thread = MnemogateSaver(hardy, subject="ann"), {"configurable": {"thread_id": "1"}}
    approved = store.get(("rules",), "tone").value
    proxy.switch("refuse")
    assert store.get(("rules",), "tone").value == store.search(("rules",))[0].value == approved
    with pytest.warns(NotAsSent, match="queued"):
        store.put(("notes",), "k", {"a": 1})
    for call in [
        lambda: store.get(("notes",), "k"),
        lambda: store.search(("notes",)),
        store.list_namespaces,
        lambda: store.put(("rules",), "tone", {"text": "- Be brief.\n"}),
        lambda: saver.get_tuple(thread),
        lambda: saver.delete_thread("1"),
    ]:
        with pytest.raises(Unreachable):
            call()
    proxy.switch("pass")
    assert hardy.flush()
    assert store.get(("notes",), "k").value == {"a": 1}


def test_the_documented_example(configured, memory, approve, capsys):
    run_example("langgraph")
    approve(memory.proposals()[0].id)
    names = run_example("langgraph")
    assert capsys.readouterr().out == "No rules yet.\n- Be brief.\n\n"
    assert len(names["graph"].get_state(names["config"]).values["messages"]) == 4
    assert memory.item(["notes"], "last", subject="cust-42").value == {"said": "Hello"}
