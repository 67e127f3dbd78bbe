import threading

from django.db import transaction
from django.dispatch import receiver

from governance.compliance import retention
from governance.compliance.models import Purge, RequestStatus, SubjectRequest
from governance.compliance.purge import JOB, is_due, request_purge
from governance.compliance.rights import actions, execution, export_lifecycle, progress
from memory.jobs.fairness import NoRoom
from memory.jobs.queue import enqueue, enqueue_once
from memory.jobs.registry import job, routine
from memory.workspaces.actors import Actor
from memory.workspaces.models import Workspace
from memory.workspaces.signals import data_deleted

_one_purge = threading.Lock()


@job(actions.SEARCH_JOB)
def search(request_id: str) -> None:
    execution.search_for(request_id)


@job(progress.EXECUTE_JOB, give_up=execution.give_up)
def execute(request_id: str) -> None:
    execution.carry_out(request_id)


@job(JOB)
def purge() -> None:
    # Each erasure asks for one, and together they could take all of a worker's threads.
    if not _one_purge.acquire(blocking=False):
        raise NoRoom
    try:
        execution.purge_and_complete()
    finally:
        _one_purge.release()


@receiver(data_deleted)
def clean_up_soon(workspace_id: str, **_: object) -> None:
    enqueue("compliance.clean_up", workspace_id, workspace=workspace_id)


@job("compliance.clean_up")
def clean_up(workspace_id: str) -> None:
    """After a workspace has been deleted, or a user anonymised."""
    export_lifecycle.delete_expired()
    with transaction.atomic():
        request_purge(workspace_id)


@routine("compliance.purge_on_schedule", seconds=60)
def purge_on_schedule() -> None:
    if Purge.objects.filter(done_at=None).exists():
        has_work = is_due()
    else:
        # `mnemogate purge` may have been stopped before it wrote the receipts.
        has_work = SubjectRequest.objects.filter(status=RequestStatus.PURGING).exists()
    if has_work:
        enqueue_once(JOB, workspace="")


@routine("compliance.retain", seconds=600)
def retain() -> None:
    export_lifecycle.delete_expired()
    for workspace in Workspace.objects.all():
        retention.apply_retention(Actor.system(workspace))
