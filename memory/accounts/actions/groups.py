"""Roles that follow the identity provider's groups."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Q

from memory.accounts import events, selectors
from memory.accounts.models import GROUP_CHARACTERS, GroupGrant, GroupRule
from memory.errors import Invalid, NotFound
from memory.workspaces.actions import members
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Role, User, Workspace


def map_group(actor: Actor, group: str, roles: Iterable[str]) -> None:
    actor.require_admin("give groups roles")
    group, wanted = group.strip(), sorted(members.known_roles(roles))
    if not (0 < len(group) <= GROUP_CHARACTERS and group.isprintable()):
        raise Invalid(f"A group's name is one line of 1 to {GROUP_CHARACTERS} characters.")
    with locked(actor.workspace):
        rules = actor.workspace.group_rules
        rule, _ = rules.update_or_create(group=group, defaults={"roles": wanted})
        events.GROUP_MAPPED.record(actor, actor.workspace_id, rule=rule.id, roles=wanted)


def unmap_group(actor: Actor, rule_id: str) -> None:
    with locked(actor.workspace):
        if not selectors.group_rules(actor).filter(id=rule_id).delete()[0]:
            raise NotFound("There is no such group.")
        events.GROUP_UNMAPPED.record(actor, actor.workspace_id, rule=rule_id)


def roles_for(groups: Collection[str]) -> dict[str, set[Role]]:
    """By workspace id."""
    roles: dict[str, set[Role]] = defaultdict(set)
    for rule in GroupRule.objects.filter(group__in=groups):
        roles[rule.workspace_id].update(map(Role, rule.roles))
    return dict(roles)


def follow(user: User, groups: Collection[str]) -> None:
    """Give and take roles to match. The provider's word holds even for the last admin."""
    due = roles_for(groups)
    granted_in = GroupGrant.objects.filter(member__user=user).values("member__workspace")
    for workspace in Workspace.objects.filter(Q(id__in=due) | Q(id__in=granted_in)).order_by("id"):
        with locked(workspace):
            _follow_in(Actor.system(workspace), user, due.get(workspace.id, set()))


def _follow_in(actor: Actor, user: User, due: set[Role]) -> None:
    grants = GroupGrant.objects.filter(member__user=user, member__workspace=actor.workspace)
    granted = {Role(role) for grant in grants for role in grant.roles}
    by_hand = members.roles_of(actor, user) - granted
    grants.delete()
    members.give_exactly(actor, user, by_hand | due, cause="groups")
    if due - by_hand:
        member = actor.workspace.members.get(user=user)
        GroupGrant.objects.create(member=member, roles=sorted(due - by_hand))
