from collections.abc import Collection

from django.utils import timezone

from audit import ledger
from memory.clean_input import clean_name, clean_note
from memory.errors import Conflict, Invalid
from memory.workspaces import events, selectors
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Agent, FormerName, MemoryKind


def create_agent(
    actor: Actor,
    name: str,
    *,
    single_user: bool = False,
    allowed_kinds: Collection[str] | None = None,
) -> Agent:
    actor.require_admin("create agents")
    name = clean_name(name, "An agent's name")
    with locked(actor.workspace):
        agent, is_new = actor.workspace.agents.get_or_create(
            name=name, defaults={"single_user": single_user}
        )
        if not is_new:
            raise Conflict(f"{actor.workspace} already has an agent named {name!r}.")
        _take_over(actor, name)
        events.AGENT_CREATED.record(actor, agent.id, single_user=single_user)
        return agent if allowed_kinds is None else set_allowed_kinds(actor, agent.id, allowed_kinds)


def rename(actor: Actor, name: str, new_name: str) -> Agent:
    """The old name still leads to it, until another agent is given that name."""
    actor.require_admin("rename agents")
    new_name = clean_name(new_name, "An agent's name")
    with locked(actor.workspace):
        agent = selectors.agent(actor, name)
        if agent.name == new_name:
            return agent
        if actor.workspace.agents.filter(name=new_name).exists():
            raise Conflict(f"{actor.workspace} already has an agent named {new_name!r}.")
        _take_over(actor, new_name)
        agent.former_names.create(name=agent.name)
        agent.name = new_name
        agent.save(update_fields=["name"])
        events.AGENT_RENAMED.record(actor, agent.id)
    return agent


def _take_over(actor: Actor, name: str) -> None:
    FormerName.objects.filter(agent__workspace=actor.workspace, name=name).delete()


def change_agent(
    actor: Actor,
    name: str,
    *,
    new_name: str | None = None,
    single_user: bool | None = None,
    allowed_kinds: Collection[str] | None = None,
) -> Agent:
    """What is not given stays as it is."""
    actor.require_admin("change agents")
    with locked(actor.workspace):
        if single_user is not None:
            set_single_user(actor, name, single_user)
        if allowed_kinds is not None:
            set_allowed_kinds(actor, name, allowed_kinds)
        if new_name is not None:
            return rename(actor, name, new_name)
        return selectors.agent(actor, name)


def set_single_user(actor: Actor, name: str, single_user: bool) -> Agent:
    actor.require_admin("change agents")
    with locked(actor.workspace):
        agent = selectors.agent(actor, name)
        if agent.single_user != single_user:
            agent.single_user = single_user
            agent.save(update_fields=["single_user"])
            events.AGENT_CHANGED.record(actor, agent.id, single_user=single_user)
    return agent


def set_allowed_kinds(actor: Actor, name: str, kinds: Collection[str]) -> Agent:
    """This limits what is written from now on. What is already stored is still served."""
    actor.require_admin("change agents")
    if not set(kinds) <= set(MemoryKind):
        raise Invalid(f"The kinds of memory are: {', '.join(MemoryKind.values)}.")
    chosen = [kind for kind in MemoryKind.values if kind in kinds]
    allowed = None if chosen == MemoryKind.values else chosen
    with locked(actor.workspace):
        agent = selectors.agent(actor, name)
        if agent.allowed_kinds != allowed:
            agent.allowed_kinds = allowed
            agent.save(update_fields=["allowed_kinds"])
            events.AGENT_CHANGED.record(actor, agent.id, allowed_kinds=chosen)
    return agent


def suspend(actor: Actor, name: str, reason: str) -> Agent:
    """At once, its keys stop working and its open proposals cannot be approved."""
    actor.require_reviewer("suspend an agent")
    reason = clean_note(reason, "A reason")
    with locked(actor.workspace):
        agent = selectors.agent(actor, name)
        if agent.suspended_at:
            raise Conflict(f"{agent} is already suspended.")
        ledger.append("suspension", actor.workspace_id, agent=agent.id)
        agent.suspended_at, agent.suspension_reason = timezone.now(), reason
        agent.save(update_fields=["suspended_at", "suspension_reason"])
        events.AGENT_SUSPENDED.record(actor, agent.id)
    return agent


def resume(actor: Actor, name: str) -> Agent:
    actor.require_admin("resume an agent")
    with locked(actor.workspace):
        agent = selectors.agent(actor, name)
        if not agent.suspended_at:
            raise Conflict(f"{agent} is not suspended.")
        agent.suspended_at, agent.suspension_reason, agent.resumed_at = None, "", timezone.now()
        agent.save(update_fields=["suspended_at", "suspension_reason", "resumed_at"])
        events.AGENT_RESUMED.record(actor, agent.id)
    return agent
