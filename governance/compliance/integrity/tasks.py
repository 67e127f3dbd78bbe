import logging
import threading
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from audit import epochs, sealer, storage
from audit.archive import archive
from audit.errors import Invalid
from governance.compliance.integrity import reports, verification
from memory.jobs.queue import enqueue_once
from memory.jobs.registry import Service, job, routine
from memory.workspaces.models import Workspace

logger = logging.getLogger(__name__)

VERIFY = "integrity.verify"

_sealing = threading.Lock()


@routine("integrity.seal", seconds=2)
def seal() -> None:
    # With a backlog, each new turn would otherwise take a worker's thread only to wait.
    if not _sealing.acquire(blocking=False):
        return
    try:
        for workspace_id in sealer.waiting():
            _seal_or_raise_the_alarm(workspace_id)
    finally:
        _sealing.release()


@routine("integrity.schedule", seconds=60)
def schedule() -> None:
    due = timezone.now() - timedelta(minutes=settings.AUDIT_VERIFY_MINUTES)
    for workspace_id in {*epochs.every_log(), *Workspace.objects.values_list("id", flat=True)}:
        report = reports.last(workspace_id)
        if report is None or report.at <= due:
            enqueue_once(VERIFY, workspace_id, workspace=workspace_id)


def _give_up(workspace_id: str) -> None:
    fault = reports.Fault("The check keeps failing to finish. The worker's log says why.")
    reports.save(workspace_id, reports.Report(timezone.now(), 0, 0, [fault]))


@job(VERIFY, give_up=_give_up, calls=lambda _: None if storage.folder() else Service.ARCHIVE)
def verify(workspace_id: str) -> None:
    if faults := verification.verify(workspace_id).faults:
        logger.error("The check of %s failed. %s", workspace_id, faults[0])
        return
    try:
        archive(workspace_id)
    except Invalid as error:
        logger.error("Old events of %s stay in the database. %s", workspace_id, error)


def _seal_or_raise_the_alarm(workspace_id: str) -> None:
    try:
        sealer.seal(workspace_id)
    except (Invalid, ValueError, TypeError):
        report = reports.last(workspace_id)
        if not (report and report.faults):
            enqueue_once(VERIFY, workspace_id, workspace=workspace_id)
