"""the mean share of a question's evidence turns that is in the top 10"""

from collections.abc import Iterator, Sequence
from statistics import mean

from benchmarks.figures import Figure
from benchmarks.recall.locomo import Conversation
from benchmarks.recall.store import DATABASES, running_store

WITH_MODEL, WITHOUT_MODEL = 0.79, 0.75
BETWEEN_DATABASES = 0.02


def measure(conversations: Sequence[Conversation]) -> Iterator[Figure]:
    if not any(turn.date for each in conversations for turn in each.turns):
        print("  This corpus has no dates, so a question that names one gains nothing by it.")
    for how, with_model, target in (
        ("with the model", True, WITH_MODEL),
        ("no model", False, WITHOUT_MODEL),
    ):
        recalls = []
        for database in DATABASES:
            recalls.append(recall := _recall(conversations, database, with_model))
            yield Figure(f"{database}, {how}", recall, f"{recall:.3f}", at_least=target)
        if len(recalls) > 1:
            gap = max(recalls) - min(recalls)
            yield Figure(f"the difference, {how}", gap, f"{gap:.3f}", at_most=BETWEEN_DATABASES)


def _recall(conversations: Sequence[Conversation], database: str, with_model: bool) -> float:
    with running_store(database, with_model=with_model) as store:
        for conversation in conversations:
            store.write_in_batches(conversation.turns)
        if with_model:
            store.wait_until_embedded()
        questions = (question for each in conversations for question in each.questions)
        return mean(question.recall(store.search(question).found) for question in questions)
