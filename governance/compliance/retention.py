"""Deleting what has been kept for as long as policy allows. A legal hold stops it."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from audit.registry import DECLARATIONS
from governance.compliance import events, purge
from governance.compliance.rights import erasure, scan
from governance.proposals.models import CLOSED, Status
from memory.records.models import RecordKind
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.policy import BrokenPolicy


def apply_retention(actor: Actor) -> None:
    with suppress(BrokenPolicy):
        for kind, days in actor.workspace.policy.retention_days().items():
            if days:
                _delete(actor, kind, _older_than(actor, kind, days))


def _older_than(actor: Actor, kind: str, days: int) -> QuerySet[Any]:
    workspace, cutoff = actor.workspace, timezone.now() - timedelta(days=days)
    if kind in RecordKind.values:
        return workspace.records.filter(kind=kind, created_at__lt=cutoff, restricted=False)
    if kind == "run":
        return workspace.runs.filter(active_at__lt=cutoff, restricted=False)
    # An applied proposal is the account of who approved what, for as long as the document lasts.
    dropped = [status for status in CLOSED if status != Status.APPLIED]
    return workspace.proposals.filter(status__in=dropped, status_since__lt=cutoff)


def _delete(actor: Actor, kind: str, found: QuerySet[Any]) -> None:
    subject = DECLARATIONS[found.model].subject
    # What is restricted may be needed for the subject's own legal claims.
    kept = actor.workspace.subjects.exclude(held_at=None, restricted_at=None).filter(erased_at=None)
    due = found.exclude(**{f"{subject}__in": kept})
    for page in scan.in_pages(due.values_list("pk")):
        with locked(actor.workspace):
            # Asked again, as a hold may have been placed since.
            if ids := list(due.filter(pk__in=[pk for (pk,) in page]).values_list("pk", flat=True)):
                erasure.delete_rows(actor, found.model._meta.label, ids)
                events.RETENTION_APPLIED.record(actor, actor.workspace_id, kind=kind, items=ids)
                purge.request_purge(actor.workspace_id, at_once=False)
