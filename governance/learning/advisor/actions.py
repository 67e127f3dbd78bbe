from collections.abc import Collection
from dataclasses import asdict

from governance.learning.advisor import events, selectors
from governance.learning.advisor.advice import Answers, advise
from governance.learning.advisor.models import Questionnaire
from memory.clean_input import clean_note
from memory.errors import Conflict, Forbidden
from memory.workspaces import selectors as people
from memory.workspaces.actions import agents
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Agent


def answer(actor: Actor, name: str, answers: Answers) -> None:
    """Answering changes nothing about the agent. Only an admin's acceptance does."""
    if not actor.reviews_everything:
        raise Forbidden("Only a reviewer of the whole workspace may answer the advisor.")
    signal = " ".join(clean_note(answers.signal, "The feedback signal", required=False).split())
    with locked(actor.workspace):
        agent = people.agent(actor, name)
        values = asdict(answers) | {"signal": signal}
        Questionnaire.objects.update_or_create(agent=agent, defaults=values)
        events.ANSWERED.record(actor, agent.id)


def accept(actor: Actor, name: str, seen: Collection[str]) -> Agent:
    """``seen`` is the kinds that the admin was shown, as someone may have answered anew since."""
    actor.require_admin("accept the advice")
    with locked(actor.workspace):
        kinds = advise(selectors.answers(actor, people.agent(actor, name))).kinds
        if set(kinds) != set(seen):
            raise Conflict("The answers have changed. Load the page again.", code="stale")
        return agents.set_allowed_kinds(actor, name, kinds)
