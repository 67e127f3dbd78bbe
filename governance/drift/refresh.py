"""Catching up with what has happened in a workspace: its daily totals first, then its alarms."""

from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from audit.models import Event
from governance.compliance import events as compliance
from governance.drift import rollups
from governance.drift.alarms.actions import review
from governance.drift.models import Watch
from memory.workspaces.actors import Actor
from memory.workspaces.models import Workspace

LEASE = timedelta(seconds=30)
#: Some alarms depend on the clock alone.
LOOK_EVERY = timedelta(minutes=10)
RECOUNT_EVERY = timedelta(days=1)

_REMOVALS = [
    each.name
    for each in (
        compliance.ERASED,
        compliance.RESTRICTED,
        compliance.RESTRICTION_LIFTED,
        compliance.RETENTION_APPLIED,
        compliance.REQUEST_MOVED["completed"],
    )
]


def next_leaf(workspace: Workspace) -> int:
    sealed = Event.objects.filter(workspace=workspace.id, leaf__isnull=False)
    return int(sealed.aggregate(last=Max("leaf", default=-1))["last"]) + 1


def catch_up(workspace: Workspace, *, spacing: int = 0) -> None:
    """The audit log says what changed. Its leaves have no gaps, as ids given before a commit do.

    The next look begins no sooner after this one than ``spacing`` times what this one took.
    """
    watch, _ = Watch.objects.get_or_create(workspace=workspace)
    now, leaf = timezone.now(), next_leaf(workspace)
    events = Event.objects.filter(workspace=workspace.id)
    # What is not sealed yet is taken in now, and once more when it has its leaf.
    news = [events.filter(leaf__gte=watch.leaf), events.filter(leaf=None)]
    is_fresh = watch.looked_at and now - watch.looked_at < LOOK_EVERY
    if is_fresh and leaf == watch.leaf and not news[1].exists():
        return
    row = Watch.objects.filter(workspace=workspace)
    if not row.filter(held_until__lte=now).update(held_until=now + LEASE):
        return

    days = {day for each in news for day in rollups.touched_by(each)}
    is_due = watch.recounted_at is None or now - watch.recounted_at >= RECOUNT_EVERY
    if is_due or any(each.filter(name__in=_REMOVALS).exists() for each in news):
        days |= rollups.miscounted(workspace)
        watch.recounted_at = now
    for _ in rollups.count_days(workspace, days):
        row.update(held_until=timezone.now() + LEASE)
    review(Actor.system(workspace))
    rested = now + min((timezone.now() - now) * spacing, LOOK_EVERY)
    # A worker that outlasted its lease moves the leaf back, so what it overwrote is counted again.
    row.update(leaf=leaf, looked_at=now, recounted_at=watch.recounted_at, held_until=rested)
