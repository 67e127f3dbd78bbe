"""Mnemogate over HTTP / plain mem0 in process, with the same embedder"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from statistics import mean

from benchmarks.figures import Figure, rates
from benchmarks.harness import Comparison, take_turns
from benchmarks.recall.locomo import Conversation, Question, Turn
from benchmarks.recall.peers import LANGGRAPH, MEM0, Peer, running_peer
from benchmarks.recall.store import DATABASES, SQLITE, Answer, Store, running_store

SEARCH, SEARCH_BESIDE_LANGGRAPH, SINGLE_WRITES, BATCHES = 0.22, 1.4, 3, 20


def measure(conversations: Sequence[Conversation]) -> Iterator[Comparison | Figure]:
    with ExitStack() as running:
        peers = {name: running.enter_context(running_peer(name)) for name in (MEM0, LANGGRAPH)}
        stores = {name: running.enter_context(running_store(name)) for name in DATABASES}
        yield from _writing(conversations, stores, peers)
        questions = [question for each in conversations for question in each.questions]
        yield from _searching(questions, {**stores, **peers})


def _writing(
    conversations: Sequence[Conversation], stores: Mapping[str, Store], peers: Mapping[str, Peer]
) -> Iterator[Figure]:
    """A whole conversation a turn: in a shorter one, writes would never meet the embedding job."""
    warm_up = [turn._replace(subject="warm-up") for turn in conversations[0].turns[:10]]
    _write(warm_up, stores, peers)
    seconds: Counter[str] = Counter()
    for conversation in conversations:
        seconds.update(_write(conversation.turns, stores, peers))

    count = sum(len(each.turns) for each in conversations)
    targets = {"single writes": SINGLE_WRITES, "batches": BATCHES}
    reference = seconds.pop(f"{MEM0}: single writes")
    for what, taken in seconds.items():
        name, _, how = what.partition(": ")
        if how.endswith("embedded"):
            shown = f"{taken:.1f} s /{reference:8.1f} s = {taken / reference:5.2f}"
            yield Figure(what, taken / reference, shown)
        else:
            yield rates(what, count, taken, reference, targets[how] if name == SQLITE else None)


def _write(
    turns: Sequence[Turn], stores: Mapping[str, Store], peers: Mapping[str, Peer]
) -> dict[str, float]:
    """Each store goes idle before the next starts, so that its job slows nobody else."""
    seconds = {}
    again = [turn._replace(subject=f"{turn.subject}, in batches") for turn in turns]
    for name, store in stores.items():
        seconds[f"{name}: single writes"] = taken = store.write_singly(turns)
        seconds[f"{name}: singly, all embedded"] = taken + store.wait_until_embedded()
        seconds[f"{name}: batches"] = taken = store.write_in_batches(again)
        seconds[f"{name}: batches, all embedded"] = taken + store.wait_until_embedded()
    for name, peer in peers.items():
        seconds[f"{name}: single writes"] = peer.write_singly(turns)
    return seconds


def _searching(
    questions: Sequence[Question], searchers: Mapping[str, Store | Peer]
) -> Iterator[Comparison | Figure]:
    def ask_next(searcher: Store | Peer, waiting: Iterator[Question]) -> Answer:
        return searcher.search(next(waiting))

    cases = {name: partial(ask_next, each, iter(questions)) for name, each in searchers.items()}
    answers = take_turns(cases, rounds=len(questions), warm_up=0)
    seconds = {name: [answer.seconds for answer in answers[name]] for name in answers}
    for name in (*DATABASES, LANGGRAPH):
        target = SEARCH if name == SQLITE else None
        yield Comparison(f"{name}: search", seconds[name], seconds[MEM0], target)
    for name in DATABASES:
        target = SEARCH_BESIDE_LANGGRAPH if name == SQLITE else None
        yield Comparison(f"{name}: search / LangGraph's", seconds[name], seconds[LANGGRAPH], target)
    for name, given in answers.items():
        recall = mean(map(Question.recall, questions, (answer.found for answer in given)))
        yield Figure(f"{name}: recall@10", recall, f"{recall:.3f}")
