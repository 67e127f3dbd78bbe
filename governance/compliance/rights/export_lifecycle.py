"""Access and portability: the life of an export, from its making until it expires or is erased."""

import shutil
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from governance.compliance import events
from governance.compliance.models import EXPORTS, RequestStatus, SubjectRequest
from governance.compliance.rights import export_files, export_items, progress, search
from memory.text.spans import Span
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked, needs_lock
from memory.workspaces.models import Subject


def export(actor: Actor, request: SubjectRequest) -> None:
    search.refresh(request)
    with export_files.nameless() as made:
        count = export_files.write(made, request)
        with locked(actor.workspace):
            days = timedelta(days=actor.workspace.policy.export_days)
            # An erasure or redaction meanwhile has taken the turn, and this goes no further.
            progress.note(
                request, result={"count": count}, ends_at=request.ends_at or timezone.now() + days
            )
            request.export_path.parent.mkdir(mode=0o700, exist_ok=True)
            made.seek(0)
            with request.export_path.open("wb") as file:
                shutil.copyfileobj(made, file)
                export_files.make_durable(file)
            erased_on = export_items.erased_on(request)
            why = (
                f"This person was erased on {erased_on:%d %B %Y}. The export says so."
                if erased_on
                else ""
            )
            progress.move(actor, request, RequestStatus.COMPLETED, why)


@needs_lock
def withdraw(
    actor: Actor,
    altered: QuerySet[Any, Any] | list[str],
    find: Callable[[str], list[Span]],
    *,
    of: Subject | None = None,
) -> None:
    """Delete this subject's exports, and make anew others that hold these rows or words."""
    for request in actor.workspace.subject_requests.filter(type__in=EXPORTS):
        is_offered = request.has_download and request.subject != of
        if is_offered and not (
            request.items.filter(key__in=altered, included=True).exists()
            or export_files.may_hold(request.export_path, find)
        ):
            continue
        if is_offered or request.status == RequestStatus.RUNNING:
            make_anew(actor, request)
        else:
            request.export_path.unlink(missing_ok=True)


@needs_lock
def make_anew(actor: Actor, request: SubjectRequest) -> None:
    request.export_path.unlink(missing_ok=True)
    progress.hand_to_job(actor, request, events.EXPORT_OUTDATED)


def delete_expired() -> None:
    """Also those whose request is gone, as after a restore or a workspace's deletion."""
    for path in (settings.DATA_FOLDER / "exports").glob("*.zip"):
        request = SubjectRequest.objects.filter(id=path.stem).select_related("workspace").first()
        if request is None:
            path.unlink(missing_ok=True)
        elif request.status != RequestStatus.RUNNING and not request.has_download:
            with locked(request.workspace):
                events.EXPORT_EXPIRED.record(Actor.system(request.workspace), request.id)
                path.unlink(missing_ok=True)
