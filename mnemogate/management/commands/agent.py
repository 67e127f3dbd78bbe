from argparse import BooleanOptionalAction, Namespace

from memory.workspaces import selectors
from memory.workspaces.actions import agents, keys
from memory.workspaces.models import Agent
from mnemogate.management.verbs import Answer, VerbCommand, add_key_arguments, shown_once, table

_SINGLE_USER = "only one person ever talks to it"


class Command(VerbCommand):
    help = "Create, list, rename, change and suspend agents, and issue their keys."

    def add_verbs(self) -> None:
        verb = self.verb("create", _create, "name")
        verb.add_argument("--single-user", action="store_true", help=_SINGLE_USER)
        add_key_arguments(verb)
        self.verb("list", _list)
        add_key_arguments(self.verb("key", _key, "name"))
        self.verb("suspend", _suspend, "name").add_argument("--reason", required=True)
        self.verb("resume", _resume, "name")
        self.verb("rename", _rename, "name").add_argument("new_name")
        self.verb("set", _set, "name").add_argument(
            "--single-user", action=BooleanOptionalAction, required=True, help=_SINGLE_USER
        )


def _create(given: Namespace) -> Answer:
    """Create an agent, with its first key."""
    agent = agents.create_agent(given.actor, given.name, single_user=given.single_user)
    return _with_new_key(given, agent, f"Created the agent {agent}. Its key")


def _list(given: Namespace) -> Answer:
    """List the agents."""
    return table([*map(_described, selectors.agents(given.actor))], "There is no agent yet.")


def _key(given: Namespace) -> Answer:
    """Issue another key. Earlier ones work until they expire or are revoked."""
    agent = selectors.agent(given.actor, given.name)
    return _with_new_key(given, agent, f"A new key for {agent}")


def _suspend(given: Namespace) -> Answer:
    """Stop an agent's keys from working, and its proposals from being approved."""
    agent = agents.suspend(given.actor, given.name, given.reason)
    return Answer(_described(agent), f"Suspended {agent}.")


def _resume(given: Namespace) -> Answer:
    """End a suspension."""
    agent = agents.resume(given.actor, given.name)
    return Answer(_described(agent), f"Resumed {agent}.")


def _rename(given: Namespace) -> Answer:
    """Rename an agent. Its keys keep working, and the old name still leads to it."""
    agent = agents.rename(given.actor, given.name, given.new_name)
    return Answer(_described(agent), f"It is now called {agent}.")


def _set(given: Namespace) -> Answer:
    """Say whether an agent is single-user."""
    agent = agents.set_single_user(given.actor, given.name, given.single_user)
    return Answer(
        _described(agent), f"{agent} is {'' if agent.single_user else 'not '}single-user."
    )


def _with_new_key(given: Namespace, agent: Agent, heading: str) -> Answer:
    key = keys.issue_key(given.actor, agent.id, label=given.label, days=given.days)
    return Answer(_described(agent) | {"key": key}, shown_once(heading, key))


def _described(agent: Agent) -> dict[str, object]:
    return {
        "id": agent.id,
        "name": agent.name,
        "single_user": agent.single_user,
        "suspended": agent.suspended_at is not None,
    }
