from collections.abc import Iterable

from django.contrib.auth.hashers import make_password
from django.db.models import Q
from django.utils import timezone
from guardian.shortcuts import assign_perm, remove_perm

from audit import ledger
from memory.clean_input import clean_name
from memory.errors import Conflict, Forbidden, Invalid, NotFound
from memory.workspaces import events, selectors, signals, token_limits
from memory.workspaces.actors import OPERATOR, Actor
from memory.workspaces.locking import locked, needs_lock
from memory.workspaces.models import Member, Role, RoleGrant, User


def add_member(actor: Actor, username: str, roles: Iterable[str]) -> Member:
    """Give a person these roles as well as any that they hold. A new name makes a new account."""
    actor.require_admin("add members")
    username = User.normalize_username(clean_name(username, "A user's name"))
    wanted = known_roles(roles)
    with locked(actor.workspace):
        user, is_new = User.objects.get_or_create(
            username=username, defaults={"password": make_password(None)}
        )
        held = roles_of(actor, user)
        if not (is_new or held or actor.id == OPERATOR):
            raise Forbidden("Only the operator adds an existing account. Send an invitation.")
        give_exactly(actor, user, held | wanted)
        return selectors.member(actor, user.id)


def set_roles(actor: Actor, username: str, roles: Iterable[str]) -> Member:
    actor.require_admin("change roles")
    wanted = known_roles(roles)
    with locked(actor.workspace):
        member = selectors.member(actor, username)
        if Role.ADMIN not in wanted:
            _keep_an_admin(actor, member)
        token_limits.refuse_new_decider(actor, wanted - roles_of(actor, member.user))
        give_exactly(actor, member.user, wanted)
    return member


def remove_member(actor: Actor, username: str) -> None:
    """End a person's access, tokens and sign-in links. What they decided stays on record."""
    actor.require_admin("remove members")
    with locked(actor.workspace):
        member = selectors.member(actor, username)
        _keep_an_admin(actor, member)
        give_exactly(actor, member.user, set())


@needs_lock
def give_exactly(actor: Actor, user: User, wanted: set[Role], **cause: str) -> None:
    """Add, change or, with no roles, remove a member."""
    held = roles_of(actor, user)
    if wanted == held:
        return
    member, is_new = actor.workspace.members.get_or_create(user=user)
    if held - wanted:
        ledger.append("roles", actor.workspace_id, user=user.id, kept=sorted(wanted))
    if wanted - held:
        member.granted_at = timezone.now()
        member.save(update_fields=["granted_at"])
    if wanted:
        event = events.MEMBER_ADDED if is_new else events.ROLES_CHANGED
        event.record(actor, user.id, roles=sorted(wanted), **cause)
    else:
        events.MEMBER_REMOVED.record(actor, user.id, **cause)
    _grant(actor, user, held, wanted)
    if not wanted:
        member.delete()


def anonymise(actor: Actor, username: str) -> None:
    """Strip an account of its name and close it. Its decisions stay, under an opaque id."""
    if not actor.is_compliance:
        actor.require_admin("anonymise an account")
    with locked(actor.workspace):
        user = User.objects.filter(Q(username=username) | Q(id=username)).first()
        here = Q(workspace=actor.workspace)
        # The operator may name a former member too.
        if user is None or not (actor.id == OPERATOR or user.memberships.filter(here).exists()):
            raise NotFound(f"{actor.workspace} has no member named {username!r}.")
        if user.memberships.exclude(here).exists():
            raise Conflict(f"{user} belongs to other workspaces too, which must remove them first.")
        for member in user.memberships.all():
            _keep_an_admin(actor, member)
        ledger.append("anonymisation", actor.workspace_id, user=user.id)
        forget_user(actor, user)
        signals.data_deleted.send(User, workspace_id=actor.workspace_id)


@needs_lock
def forget_user(actor: Actor, user: User) -> None:
    events.USER_ANONYMISED.record(actor, user.id)
    signals.account_closing.send(User, user=user)
    _grant(actor, user, roles_of(actor, user), set())
    RoleGrant.objects.filter(user=user).delete()
    user.memberships.all().delete()
    user.username, user.email, user.last_login = f"former-{user.id[-8:]}", "", None
    user.invited_as = ""
    user.is_active = user.may_create_workspaces = False
    user.set_unusable_password()
    user.save()


def known_roles(names: Iterable[str]) -> set[Role]:
    wanted = set(names)
    if not wanted or wanted - set(Role.values):
        raise Invalid(f"Choose one or more roles from: {', '.join(Role.values)}.")
    return set(map(Role, wanted))


def roles_of(actor: Actor, user: User) -> set[Role]:
    return set(selectors.roles_by_user(actor).get(user.id, ()))


def _grant(actor: Actor, user: User, held: set[Role], wanted: set[Role]) -> None:
    for role in wanted - held:
        assign_perm(role.permission, user, actor.workspace)
    for role in held - wanted:
        remove_perm(role.permission, user, actor.workspace)
    if Role.ADMIN in wanted:
        User.objects.filter(id=user.id).update(may_create_workspaces=True)
    if lost := held - wanted:
        signals.roles_lost.send(Member, actor=actor, user_id=user.id, lost=lost, kept=wanted)


def _keep_an_admin(actor: Actor, leaving: Member) -> None:
    admins = {user for user, held in selectors.roles_by_user(actor).items() if Role.ADMIN in held}
    if admins == {leaving.user_id}:
        raise Conflict(f"{leaving} is the only admin. Make someone else an admin first.")
