"""Checks of the database and of what it holds."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection
from django.db.models import Count, Q
from django.utils import timezone

from audit import checkpoint_files, rotation, signing_key
from audit.checkpoints import LogCheckpoint
from audit.errors import Invalid
from audit.models import Event, Log
from audit.storage import Archive
from governance.compliance.integrity import reports
from governance.compliance.models import RequestStatus, SubjectRequest
from memory import embedder
from memory.jobs.models import Job
from memory.records import embedding
from memory.text import embeddings
from memory.workspaces.models import Workspace
from memory.workspaces.policy import BrokenPolicy
from mnemogate.operations import after_restore, rekey
from mnemogate.operations.doctor.findings import Finding, failed, ok, warning
from mnemogate.operations.migrate import connect_directly
from mnemogate.runtime import probes

LONGEST_WAIT = timedelta(minutes=10)
LONGEST_UNSEALED = timedelta(minutes=2)
_FEW_ATTEMPTS = 2


def database() -> Iterator[Finding]:
    try:
        connect_directly()
        missing = probes.missing_migrations()
    except Error as error:
        yield failed(
            f"It cannot be used: {' '.join(str(error).split())}",
            "Start PostgreSQL, or correct DATABASE_URL."
            if settings.DATABASE_URL
            else "Check the disk. If the file is damaged, use `mnemogate restore`.",
        )
        return
    if after_restore.is_pending():
        yield failed("A restore was cut short.", "Start the server, which finishes it.")
    elif not connection.introspection.table_names() and _has_held_workspaces():
        yield failed(
            "It is empty, but the data folder has signed checkpoints of an earlier one.",
            "Correct DATABASE_URL, or use `mnemogate restore`. Migrating would start from nothing.",
        )
    elif missing:
        yield failed(f"Migrations not applied: {len(missing)}.", "Run `mnemogate migrate`.")
    else:
        yield ok(f"{connection.display_name} answers, and is migrated.")


def _has_held_workspaces() -> bool:
    return any((settings.DATA_FOLDER / checkpoint_files.FOLDER).glob("*"))


def jobs() -> Iterator[Finding]:
    if held_up := SubjectRequest.objects.filter(status=RequestStatus.PURGING).exclude(detail=""):
        yield warning(
            f"Erasures wait for a purge that another session holds up ({held_up.count()}).",
            "Run `mnemogate purge`, which names the session, and end that or let it finish.",
        )
    failing = Job.objects.filter(Q(attempts__gt=_FEW_ATTEMPTS) | Q(unfinished__gt=_FEW_ATTEMPTS))
    for name, count in failing.values_list("name").annotate(Count("id")):
        yield failed(
            f"Jobs named {name} keep failing ({count}).",
            "The worker's log has the cause under that name. They are tried again by themselves.",
        )
    held_up_jobs = Job.objects.filter(outages__gt=_FEW_ATTEMPTS)
    for name, count in held_up_jobs.values_list("name").annotate(Count("id")):
        yield warning(
            f"Jobs named {name} wait for an outage to end ({count}).",
            "The worker's log says what is down. They resume by themselves.",
        )
    if stuck := Job.objects.filter(held_until__lt=timezone.now() - LONGEST_WAIT).count():
        yield failed(
            f"Jobs have waited for over {LONGEST_WAIT.seconds // 60} minutes ({stuck}).",
            "Start more workers, with this installation's REDIS_URL and MNEMOGATE_QUEUE.",
        )


def refused_records() -> Iterator[Finding]:
    if not embeddings.is_endpoint(settings.EMBEDDER):
        return
    if (model := embedder.current()) is None:
        yield Finding("skipped", "It needs the embedder.")
    for workspace in Workspace.objects.all():
        if count := embedding.refused(model, workspace):
            yield warning(
                f"{workspace.slug}: the embedder refuses some records ({count:,}).",
                "Their words still find them. The worker's log has their ids.",
            )


def policies() -> Iterator[Finding]:
    for workspace in Workspace.objects.all():
        try:
            _ = workspace.policy
        except BrokenPolicy as broken:
            yield failed(
                f"{workspace.slug}: {broken.detail}",
                "Save the policy again under Settings. Until then nothing can be approved.",
            )


def audit_log() -> Iterator[Finding]:
    if finding := _of_the_signing_key():
        # Sealing and verifying then fail too, and their remedies would mislead.
        yield finding
        return
    now = timezone.now()
    if late := Event.objects.filter(leaf=None, at__lt=now - LONGEST_UNSEALED).count():
        yield failed(
            f"Events have stayed unsealed for over {LONGEST_UNSEALED.seconds // 60} minutes "
            f"({late:,}).",
            "Start a worker. If one runs, `mnemogate audit verify` says why it will not sign.",
        )
    overdue = now - timedelta(minutes=2 * settings.AUDIT_VERIFY_MINUTES) - LONGEST_WAIT
    for workspace in Workspace.objects.all():
        report = reports.last(workspace.id)
        verify = f"Run `mnemogate audit verify --workspace {workspace.slug}`"
        if report and report.faults:
            yield failed(
                f"{workspace.slug}: the last verification failed. {report.faults[0]}",
                f"{verify} for all faults. Keep a copy as evidence before you restore a backup.",
            )
        elif (report.at if report else workspace.created_at) < overdue:
            yield warning(f"{workspace.slug}: its verification is overdue.", f"{verify}.")


def _of_the_signing_key() -> Finding | None:
    if rotation.is_pending():
        return failed(
            "A change of the signing key was cut short.",
            "Stop the server and workers, and run `mnemogate rekey --signing-key` again.",
        )
    logs = Log.objects.exclude(checkpoint="")
    if not logs or (signing_key.has_key() and any(map(_is_signed_by_our_key, logs))):
        return None
    return failed(
        f"The logs are signed, but not by any {signing_key.KEY_FILE} that the data folder has.",
        "Set MNEMOGATE_DATA to the workers' folder, or put the file back from the newest backup, "
        f"where it is files/{signing_key.KEY_FILE}. Then run `mnemogate audit verify`.",
    )


def _is_signed_by_our_key(log: Log) -> bool:
    try:
        LogCheckpoint.open(log.checkpoint, signing_key.verifier_key(log.workspace))
    except Invalid:
        return False
    return True


def archive() -> Iterator[Finding]:
    try:
        Archive()
    except Invalid as error:
        yield failed(str(error), "Supply that, or unset MNEMOGATE_ARCHIVE.")


def secrets() -> Iterator[Finding]:
    tally = rekey.survey()
    if tally.unreadable:
        yield failed(
            f"No known key opens some ({tally}).",
            "Put the former key in MNEMOGATE_OLD_SECRET_KEYS and run `mnemogate rekey`. If it is "
            "lost, set those endpoints and channels again, and use `mnemogate totp remove`.",
        )
    else:
        yield ok(f"All stored secrets ({tally.readable}) can be decrypted.")
