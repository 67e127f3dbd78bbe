"""Reads of workspaces, members, agents, keys and subjects, limited to what the actor may see."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from django.db.models import Q, QuerySet
from django.utils.text import slugify

from memory import limits
from memory.errors import NotFound
from memory.text.mentions.finder import Mentions
from memory.workspaces.actors import OPERATOR, SYSTEM, Actor
from memory.workspaces.models import (
    Agent,
    Identifier,
    Key,
    Member,
    PolicyVersion,
    Role,
    RoleGrant,
    Subject,
    User,
    Workspace,
)

#: Those who act without an account.
UNNAMED_ACTORS = {OPERATOR: "the operator", SYSTEM: "Mnemogate"}

MOST_NAMED = 50


def all_workspaces() -> QuerySet[Workspace]:
    """For the operator's commands."""
    return Workspace.objects.order_by("name")


def workspaces_meant_by(name: str) -> list[Workspace]:
    """All that a command could take it for. A renamed one also goes by its first name."""
    slug = slug_of(name)
    return [
        each
        for each in all_workspaces()
        if name in (each.name, each.id) or (slug and slug in (each.slug, slug_of(each.name)))
    ]


def slug_of(name: str) -> str:
    return slugify(name, allow_unicode=True)[: limits.NAME_CHARACTERS]


def workspace_named(name: str) -> Workspace:
    """For the operator's commands, which may reach any workspace, by its first name too."""
    found = Workspace.objects.filter(Q(name=name) | Q(slug=name) | Q(id=name)).first()
    found = found or Workspace.objects.filter(slug=slug_of(name)).first()
    if found is None:
        raise NotFound(f"There is no workspace named {name!r}.")
    return found


def memberships(user: User) -> QuerySet[Member]:
    return user.memberships.select_related("workspace").order_by("workspace__name")


def members(actor: Actor) -> QuerySet[Member]:
    if actor.agent:
        return Member.objects.none()
    return actor.workspace.members.select_related("user").order_by("user__username")


def member(actor: Actor, name_or_id: str) -> Member:
    found = members(actor).filter(Q(user__username=name_or_id) | Q(user=name_or_id)).first()
    if found is None:
        raise NotFound(f"{actor.workspace} has no member named {name_or_id!r}.")
    return found


def roles_by_user(actor: Actor) -> dict[str, list[Role]]:
    roles = defaultdict(list)
    grants = RoleGrant.objects.filter(content_object=actor.workspace)
    for user_id, permission in grants.values_list("user", "permission__codename"):
        roles[user_id].append(Role.granted_by(permission))
    return {user_id: sorted(held) for user_id, held in roles.items()}


def agents(actor: Actor) -> QuerySet[Agent]:
    found = actor.workspace.agents.order_by("name")
    return found.filter(id=actor.agent.id) if actor.agent else found


def agent_called(among: QuerySet[Agent], name: str) -> Agent | None:
    """The one that has this name, or else had it before it was renamed."""
    return among.filter(name=name).first() or among.filter(former_names__name=name).first()


def agent(actor: Actor, name_or_id: str) -> Agent:
    found = agents(actor).filter(Q(name=name_or_id) | Q(id=name_or_id)).first()
    found = found or agent_called(agents(actor), name_or_id)
    if found is None:
        raise NotFound(f"{actor.workspace} has no agent named {name_or_id!r}.")
    return found


def keys(actor: Actor) -> QuerySet[Key]:
    """An admin sees every key and token; anyone else, their own tokens."""
    found = actor.workspace.keys.select_related("agent", "member__user").order_by("-id")
    if actor.is_admin:
        return found
    return found.filter(member=actor.member) if actor.member else found.none()


def key(actor: Actor, key_id: str) -> Key:
    found = keys(actor).filter(id=key_id).first()
    if found is None:
        raise NotFound("There is no such key.")
    return found


def policy_versions(actor: Actor) -> QuerySet[PolicyVersion]:
    if actor.agent:
        return PolicyVersion.objects.none()
    return actor.workspace.policy_versions.order_by("-number")


def subjects(actor: Actor) -> QuerySet[Subject]:
    found = actor.workspace.subjects.all()
    return found if actor.sees_everything else found.none()


def subject_known_as(actor: Actor, external_id: str) -> Subject | None:
    return actor.workspace.subjects.filter(external_id=external_id).first()


def subjects_named(actor: Actor, query: str) -> list[Subject]:
    """Those whose id or identifiers hold this name, address or number. The exact id is first."""
    query, everyone = query.strip(), subjects(actor).filter(erased_at=None)
    if not query:
        return []
    mentions = Mentions({"query": query})
    known = Identifier.objects.filter(subject__in=everyone).values_list("subject", "text")
    texts = chain(everyone.values_list("id", "external_id").iterator(), known.iterator())
    ids = {query} | {key for key, text in texts if mentions.are_in(text)}
    found = everyone.filter(id__in=sorted(ids)[:MOST_NAMED])
    return sorted(found, key=lambda each: (each.external_id != query, each.external_id))


def actor_names(actor: Actor, ids: Iterable[str]) -> dict[str, str]:
    """Names for the ids of those who acted in the workspace, former members included."""
    wanted = set(ids)
    return (
        dict.fromkeys(wanted, "someone since deleted")
        | UNNAMED_ACTORS
        | dict(User.objects.filter(id__in=wanted).values_list("id", "username"))
        | dict(actor.workspace.agents.filter(id__in=wanted).values_list("id", "name"))
    )
