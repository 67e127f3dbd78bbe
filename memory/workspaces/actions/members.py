from collections.abc import Iterable

from django.contrib.auth.hashers import make_password
from guardian.shortcuts import assign_perm, remove_perm

from memory.cleaning import clean_name
from memory.errors import Conflict, Invalid
from memory.workspaces import events, selectors
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Member, Role, User


def add_member(actor: Actor, username: str, roles: Iterable[str]) -> Member:
    """Give a person these roles as well as any that they hold. A new name makes a new account."""
    actor.require_admin("add members")
    username = User.normalize_username(clean_name(username, "A user's name"))
    wanted = _known_roles(roles)
    with locked(actor.workspace):
        user, _ = User.objects.get_or_create(
            username=username, defaults={"password": make_password(None)}
        )
        member, is_new = actor.workspace.members.get_or_create(user=user)
        held = _roles_of(actor, member)
        if wanted - held:
            _grant(member, held, held | wanted)
            event = events.MEMBER_ADDED if is_new else events.ROLES_CHANGED
            event.record(actor, user.id, roles=sorted(held | wanted))
    return member


def set_roles(actor: Actor, username: str, roles: Iterable[str]) -> Member:
    actor.require_admin("change roles")
    wanted = _known_roles(roles)
    with locked(actor.workspace):
        member = selectors.member(actor, username)
        if Role.ADMIN not in wanted:
            _keep_an_admin(actor, member)
        if wanted != (held := _roles_of(actor, member)):
            _grant(member, held, wanted)
            events.ROLES_CHANGED.record(actor, member.user_id, roles=sorted(wanted))
    return member


def remove_member(actor: Actor, username: str) -> None:
    """End a person's access, tokens and sign-in links. What they decided stays on record."""
    actor.require_admin("remove members")
    with locked(actor.workspace):
        member = selectors.member(actor, username)
        _keep_an_admin(actor, member)
        _grant(member, _roles_of(actor, member), set())
        events.MEMBER_REMOVED.record(actor, member.user_id)
        member.delete()


def _known_roles(names: Iterable[str]) -> set[Role]:
    wanted = set(names)
    if not wanted or wanted - set(Role.values):
        raise Invalid(f"Choose one or more roles from: {', '.join(Role.values)}.")
    return set(map(Role, wanted))


def _roles_of(actor: Actor, member: Member) -> set[Role]:
    return set(selectors.roles_by_user(actor).get(member.user_id, ()))


def _grant(member: Member, held: set[Role], wanted: set[Role]) -> None:
    for role in wanted - held:
        assign_perm(role.permission, member.user, member.workspace)
    for role in held - wanted:
        remove_perm(role.permission, member.user, member.workspace)
    if Role.ADMIN in wanted:
        User.objects.filter(id=member.user_id).update(may_create_workspaces=True)


def _keep_an_admin(actor: Actor, leaving: Member) -> None:
    admins = {user for user, held in selectors.roles_by_user(actor).items() if Role.ADMIN in held}
    if admins == {leaving.user_id}:
        raise Conflict(f"{leaving} is the only admin. Make someone else an admin first.")
