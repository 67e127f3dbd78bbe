"""Taking turns on scopes. Whoever changes records goes through here, so that indexes notice."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Q, QuerySet

from memory.records.models import Scope
from memory.workspaces.actions.subjects import ensure_subject
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent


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
    wanted = Q(subject__in=actor.workspace.subjects.filter(external_id__in=named))
    if None in subjects:
        wanted = wanted | Q(subject=None) if named else Q(subject=None)
    scopes = {
        scope.subject.external_id if scope.subject else None: scope
        for scope in _locked().filter(wanted, agent=agent).select_related("subject")
    }
    for name in sorted(set(subjects) - scopes.keys(), key=lambda name: name or ""):
        subject = None if name is None else ensure_subject(actor, name)
        scopes[name], _ = _locked().get_or_create(agent=agent, subject=subject)
    return scopes


def save_clocks(scopes: Iterable[Scope]) -> None:
    for scope in scopes:
        scope.save(update_fields=["clock", "stamp"])


def _locked() -> QuerySet[Scope]:
    # Always in one order, so that two writers cannot each hold what the other wants.
    return Scope.objects.select_for_update(of=["self"], no_key=True).order_by("id")
