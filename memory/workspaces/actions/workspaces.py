from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.db import IntegrityError, transaction
from guardian.shortcuts import assign_perm

from audit import ledger
from memory.clean_input import clean_name
from memory.errors import Conflict, Forbidden
from memory.jobs.models import Job
from memory.workspaces import events, selectors, signals, token_limits
from memory.workspaces.actors import Actor, Via
from memory.workspaces.locking import locked
from memory.workspaces.models import Member, Role, User, Workspace
from memory.workspaces.policy import Policy, with_defaults


@transaction.atomic
def create_workspace(
    founder: User | None, name: str, *, solo: bool = False, is_sample: bool = False
) -> Actor:
    """Make a workspace, and answer with its first actor: the founder, or else the operator."""
    if founder and not founder.may_create_workspaces:
        raise Forbidden("Only someone who has been made an admin may create a workspace.")
    name = clean_name(name, "A workspace's name")
    workspace = Workspace(name=name, solo=solo, is_sample=is_sample)
    workspace.slug = selectors.slug_of(name) or workspace.id
    with _naming(workspace, name):
        workspace.save(force_insert=True)

    actor = Actor.operator(workspace)
    if founder:
        actor = Actor.person(Member.objects.create(workspace=workspace, user=founder), Via.BROWSER)
        assign_perm(Role.ADMIN.permission, founder, workspace)
    workspace.policy_versions.create(number=1, rules={}, solo=solo, author=actor.id)
    events.WORKSPACE_CREATED.record(actor, workspace.id, solo=solo, sample=is_sample)
    return actor


def rename_workspace(actor: Actor, name: str) -> None:
    """Its slug stays, so addresses and commands that have the first name still reach it."""
    actor.require_admin("rename the workspace")
    workspace, name = actor.workspace, clean_name(name, "A workspace's name")
    if name == workspace.name:
        return
    with locked(workspace), _naming(workspace, name):
        workspace.name = name
        workspace.save(update_fields=["name"])
        events.WORKSPACE_RENAMED.record(actor, workspace.id)


@contextmanager
def _naming(workspace: Workspace, name: str) -> Iterator[None]:
    """Refuse a name by which a command could mean another workspace."""
    taken = Conflict(f"A workspace named {name!r}, or nearly so, already exists.")
    if any(other != workspace for other in selectors.workspaces_meant_by(name)):
        raise taken
    try:
        yield
    except IntegrityError:
        raise taken from None


def delete_workspace(actor: Actor) -> None:
    """Delete all that the workspace holds. Its audit events, which hold no text, stay."""
    actor.require_admin("delete the workspace")
    with locked(actor.workspace):
        if actor.workspace.subjects.exclude(held_at=None).exists():
            raise Conflict("Some of its subjects are under a legal hold. Lift those first.")
        ledger.append("workspace", actor.workspace_id)
        events.WORKSPACE_DELETED.record(actor, actor.workspace_id)
        Job.objects.filter(workspace=actor.workspace_id).delete()
        Workspace.objects.filter(id=actor.workspace_id).delete()
        signals.data_deleted.send(Workspace, workspace_id=actor.workspace_id)


def amend_policy(actor: Actor, changes: Mapping[str, object], *, solo: bool | None = None) -> None:
    """Change some rules and keep the rest. None gives a rule its default, or drops a stray one."""
    with locked(actor.workspace):
        rules = with_defaults(actor.workspace.rules)
        for name, value in changes.items():
            if value is None and name in rules:
                del rules[name]
            else:
                rules[name] = value
        set_policy(actor, rules, solo=solo)


def set_policy(
    actor: Actor,
    rules: Mapping[str, object],
    *,
    solo: bool | None = None,
    replacing: int | None = None,
) -> None:
    """Replace the policy, if it is still version ``replacing``. Rules left out have defaults."""
    actor.require_admin("change the policy")
    policy = Policy.parse(rules)
    stated = policy.model_dump(mode="json", exclude_defaults=True)
    workspace = actor.workspace
    with locked(workspace):
        if replacing not in (None, workspace.policy_version):
            raise Conflict("The policy has changed since you opened it. Reload to see how.")
        if policy.tokens_may_decide:
            token_limits.refuse_way_to_decide(actor, "turn tokens_may_decide on")
        solo = workspace.solo if solo is None else solo
        if (stated, solo) == (workspace.rules, workspace.solo):
            return
        earlier = workspace.rules
        workspace.rules, workspace.solo = stated, solo
        workspace.policy_version += 1
        workspace.save(update_fields=["rules", "solo", "policy_version"])
        workspace.policy_versions.create(
            number=workspace.policy_version, rules=stated, solo=solo, author=actor.id
        )
        events.POLICY_CHANGED.record(
            actor, workspace.id, version=workspace.policy_version, solo=solo
        )
        # A broken policy, which this may be mending, can be anything.
        earlier = earlier if isinstance(earlier, dict) else {}
        changed = {name for name in {*earlier, *stated} if earlier.get(name) != stated.get(name)}
        signals.policy_changed.send(Workspace, actor=actor, changed=changed)
