"""Rewriting the database's files. Until then, a deleted row can still be read from the disk."""

from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone

from governance.compliance.models import Purge
from governance.compliance.purge import postgresql, sqlite
from governance.verifiers import caches
from memory.jobs.queue import enqueue
from memory.records import index, item_index
from memory.text.mentions import prefilter

JOB = "compliance.purge"


def request_purge(workspace_id: str, *, at_once: bool = True) -> None:
    """On PostgreSQL a purge locks tables, so even ``at_once`` it keeps to its schedule."""
    Purge.objects.create(workspace=workspace_id)
    if at_once and (connection.vendor == "sqlite" or is_due()):
        enqueue(JOB, workspace=workspace_id)


def is_due() -> bool:
    recently = timezone.now() - timedelta(hours=settings.PURGE_HOURS)
    return not Purge.objects.filter(done_at__gt=recently).exists()


def purge() -> None:
    waiting = list(Purge.objects.filter(done_at=None).values_list("id", flat=True))
    if not waiting:
        return
    index.forget()
    item_index.forget()
    caches.forget()
    prefilter.forget()
    rewrite()
    Purge.objects.filter(id__in=waiting).update(done_at=timezone.now())


def rewrite() -> None:
    with connection.cursor() as cursor:
        (sqlite if connection.vendor == "sqlite" else postgresql).rewrite(cursor)
