from django.db import transaction

from governance.compliance import purge, retention
from governance.compliance.models import Purge, RequestStatus, SubjectRequest
from governance.compliance.rights import actions, execution, export_lifecycle, progress
from memory.jobs.queue import enqueue_once
from memory.jobs.registry import job, routine
from memory.workspaces.actors import Actor
from memory.workspaces.models import Workspace


@job(actions.SEARCH_JOB, one_at_a_time=True)
def search(request_id: str) -> None:
    execution.search_for(request_id)


@job(progress.EXECUTE_JOB, give_up=execution.give_up, one_at_a_time=True)
def execute(request_id: str) -> None:
    execution.carry_out(request_id)


@job(purge.JOB, one_at_a_time=True)
def rewrite_files() -> None:
    execution.purge_and_complete()


@job("compliance.clean_up")
def clean_up(workspace_id: str) -> None:
    """After a workspace has been deleted, or a user anonymised."""
    export_lifecycle.delete_expired()
    with transaction.atomic():
        purge.request_purge(workspace_id)


@routine("compliance.purge_on_schedule", seconds=60)
def purge_on_schedule() -> None:
    if Purge.objects.filter(done_at=None).exists():
        has_work = purge.is_due()
    else:
        # `mnemogate purge` may have been stopped before it wrote the receipts.
        has_work = SubjectRequest.objects.filter(status=RequestStatus.PURGING).exists()
    if has_work:
        enqueue_once(purge.JOB, workspace="")


@routine("compliance.retain", seconds=600)
def retain() -> None:
    export_lifecycle.delete_expired()
    for workspace in Workspace.objects.all():
        retention.apply_retention(Actor.system(workspace))
