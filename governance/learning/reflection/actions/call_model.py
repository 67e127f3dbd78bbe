"""Calling the model, in such a way that nothing erased meanwhile comes back in its answer."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from governance.evaluation import selectors as evaluation
from governance.evaluation.chat import Chat, Shape, Unfit
from governance.evaluation.models import Endpoint, Use
from governance.evaluation.signals import records_sent
from governance.learning.reflection import events, selectors
from governance.learning.reflection.model_input import Brief
from governance.learning.reflection.model_output import ANSWER_TOKENS
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Agent


class Outdated(Exception):
    """What the model was to read has been erased, restricted or otherwise changed."""


def model_of(system: Actor) -> Endpoint | None:
    return evaluation.endpoints(system).filter(use=Use.REFLECTION).first()


@contextmanager
def answered(
    system: Actor, agent: Agent, task: str, shape: type[Shape], read: Callable[[], Brief]
) -> Iterator[tuple[Brief, Shape | Unfit]]:
    """Give the brief and the answer, or what is wrong with it, under the workspace's lock.

    Erasure, restriction and redaction take that lock too. So if the brief still reads as it did,
    whatever is stored from the answer is there for them to find.
    """
    with locked(system.workspace):
        endpoint, brief = model_of(system), read()
        if not (endpoint and brief.episodes and _is_active(system, agent)):
            raise Outdated
        ids = [each.id for each in brief.episodes]
        events.SENT.record(system, agent.id, episodes=ids)
        records_sent.send(Endpoint, actor=system, endpoint=endpoint, record_ids=ids)
    answer: Shape | Unfit
    try:
        answer = Chat(endpoint).answer(shape, task, brief.data, tokens=ANSWER_TOKENS)
    except Unfit as unfit:
        answer = unfit
    with locked(system.workspace):
        if not (_is_active(system, agent) and read().data == brief.data):
            raise Outdated
        yield brief, answer


def _is_active(system: Actor, agent: Agent) -> bool:
    """This also brings up to date what an admin may have changed about the agent."""
    now = selectors.agent(system, agent.id)
    agent.single_user, agent.allowed_kinds = now.single_user, now.allowed_kinds
    return now.suspended_at is None
