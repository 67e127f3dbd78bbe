"""starting a run / a bare token-authenticated DRF read with two queries"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle
from uuid import uuid4

from benchmarks import rulebooks
from benchmarks.harness import Comparison, Wire, running_server, take_turns
from benchmarks.recall.locomo import Conversation, Question
from benchmarks.recall.store import Store

TARGET = 4


def measure(conversations: Sequence[Conversation]) -> Iterator[Comparison]:
    with running_server() as server:
        store = Store(server)
        store.agent.team.document(store.agent, "rules", text=rulebooks.generate(rulebooks.SMALL))
        for conversation in conversations:
            store.write_in_batches(conversation.turns)
        store.wait_until_embedded()
        questions = [question for each in conversations for question in each.questions]
        plain, keyed = Wire(store.agent), Wire(store.agent)

        def with_a_key(waiting: Iterator[Question]) -> float:
            keyed.headers["Idempotency-Key"] = uuid4().hex
            return _start(keyed, waiting)

        cases = {
            "a run": partial(_start, plain, cycle(questions)),
            "a run with an Idempotency-Key": partial(with_a_key, cycle(questions)),
        }
        bare = partial(plain.time, "/bare")
        samples = take_turns(cases | {"bare": bare}, rounds=len(questions), warm_up=20)
        for name in cases:
            yield Comparison(name, samples[name], samples["bare"], TARGET)


def _start(wire: Wire, waiting: Iterator[Question]) -> float:
    question = next(waiting)
    return wire.time("/api/v1/runs", {"query": question.text, "subject": question.subject})
