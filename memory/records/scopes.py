"""Taking turns on scopes. Whoever changes records goes through here, so that indexes notice."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Q, QuerySet, Subquery

from memory.errors import Invalid
from memory.records.models import Scope
from memory.workspaces.actions.subjects import ensure_subject
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent, Subject
from memory.workspaces.prepared import Prepared, update


@contextmanager
def changing(scope_ids: Collection[str]) -> Iterator[dict[str, Scope]]:
    """Lock these scopes for a transaction, and save their clocks at its end."""
    with transaction.atomic():
        scopes = {scope.id: scope for scope in _locked().filter(id__in=scope_ids)}
        yield scopes
        save_clocks(scopes.values())


def lock_for_subjects(
    actor: Actor, agent: Agent, subjects: Collection[str | None]
) -> dict[str | None, Scope]:
    """The agent's scope for each of the caller's subject ids, made if need be."""
    named = [subject for subject in subjects if subject is not None]
    lock = _lock_with_subjectless if None in subjects else _lock_named
    existing = lock(actor.workspace_id, agent.id, *named)
    scopes = {scope.subject.external_id if scope.subject else None: scope for scope in existing}
    if any(scope.subject and scope.subject.erased_at for scope in scopes.values()):
        raise Invalid("That belongs to a subject who has been erased.")
    for name in sorted(set(subjects) - scopes.keys(), key=lambda name: name or ""):
        subject = None if name is None else ensure_subject(actor, name)
        scopes[name], _ = _locked().get_or_create(agent=agent, subject=subject)
    return scopes


@Prepared
def _lock_named(workspace: str, agent: str, *named: str) -> QuerySet[Scope]:
    wanted = of_subjects(workspace, agent, *named, subjectless=False)
    return _locked().filter(wanted).select_related("subject")


@Prepared
def _lock_with_subjectless(workspace: str, agent: str, *named: str) -> QuerySet[Scope]:
    wanted = of_subjects(workspace, agent, *named, subjectless=True)
    return _locked().filter(wanted).select_related("subject")


def save_clocks(scopes: Iterable[Scope]) -> None:
    update(list(scopes), "clock", "stamp")


def of_subjects(workspace: str, agent: str, *named: str, subjectless: bool) -> Q:
    """The agent is in each branch, so that each is one look-up in the index."""
    known = Subject.objects.filter(workspace=workspace, external_id__in=named)
    # Under an OR, PostgreSQL tests an IN against each of the agent's scopes.
    one = Q(subject=Subquery(known.values("id")))
    wanted = Q(agent=agent) & (one if len(named) == 1 else Q(subject__in=known))
    return wanted | Q(agent=agent, subject=None) if subjectless else wanted


def _locked() -> QuerySet[Scope]:
    # Always in one order, so that two writers cannot each hold what the other wants.
    return Scope.objects.select_for_update(of=["self"], no_key=True).order_by("id")
