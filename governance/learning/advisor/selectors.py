from governance.drift.permissions import require_overview
from governance.learning.advisor.advice import Answers
from governance.learning.advisor.models import Questionnaire
from memory.errors import NotFound
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent


def answers_if_any(actor: Actor, agent: Agent) -> Answers | None:
    require_overview(actor)
    found = Questionnaire.objects.filter(agent=agent, agent__workspace=actor.workspace).first()
    return found.answers if found else None


def answers(actor: Actor, agent: Agent) -> Answers:
    found = answers_if_any(actor, agent)
    if found is None:
        raise NotFound("Nobody has answered the advisor's questions about this agent yet.")
    return found
