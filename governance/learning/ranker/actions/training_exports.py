"""Training data leaves only with a second person's approval, and each download is a disclosure."""

from collections.abc import Iterator
from datetime import timedelta

from django.http import StreamingHttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header

from audit.digests import new_key
from governance.compliance import disclosures
from governance.learning.ranker import events, selectors, topics, training_data
from governance.learning.ranker.models import ExportStatus, TrainingExport
from governance.proposals.actions.decide import require_in_person
from memory.clean_input import clean_name, clean_note
from memory.errors import Conflict, Forbidden
from memory.workspaces.actors import Actor, Via
from memory.workspaces.locking import locked

TIME_TO_DECIDE = timedelta(days=14)
TIME_TO_DOWNLOAD = timedelta(days=7)


def may_request(actor: Actor) -> bool:
    return actor.member is not None and (actor.reviews_everything or actor.is_compliance)


def may_approve(actor: Actor, export: TrainingExport) -> bool:
    return _oversees(actor) and (actor.workspace.solo or actor.id != export.requester)


def may_reject(actor: Actor, export: TrainingExport) -> bool:
    return _oversees(actor) or actor.id == export.requester


def request(actor: Actor, reference: str, *, recipient: str, purpose: str) -> TrainingExport:
    agent = selectors.agent(actor, reference)
    if not may_request(actor):
        raise Forbidden("Only a reviewer or a compliance member may ask for training data.")
    with locked(actor.workspace):
        export = TrainingExport.objects.create(
            agent=agent,
            requester=actor.id,
            recipient=clean_name(recipient, "The recipient"),
            purpose=clean_note(purpose, "A purpose"),
            expires_at=timezone.now() + TIME_TO_DECIDE,
        )
        events.EXPORT_REQUESTED.record(actor, agent.id, export=export.id)
        members = actor.workspace.members.all()
        topics.EXPORT_REQUESTED.announce(
            actor,
            export.id,
            link=reverse("agent-recall", args=[actor.workspace.slug, agent.id]),
            urgent=True,
            people=[m.user_id for m in members if _oversees(Actor.person(m, Via.JOB))],
        )
    return export


def approve(actor: Actor, export_id: str) -> TrainingExport:
    with locked(actor.workspace):
        export = selectors.export(actor, export_id)
        if not may_approve(actor, export):
            raise Forbidden("An admin or a compliance member other than its requester approves.")
        require_in_person(actor)
        _require(export, ExportStatus.PENDING)
        export.is_approved, export.decided_by = True, actor.id
        export.expires_at = timezone.now() + TIME_TO_DOWNLOAD
        export.save()
        events.EXPORT_APPROVED.record(actor, export.agent_id, export=export.id)
    return export


def reject(actor: Actor, export_id: str) -> TrainingExport:
    """Refuse it, or take an approval back. A download under way breaks off."""
    with locked(actor.workspace):
        export = selectors.export(actor, export_id)
        if not may_reject(actor, export):
            raise Forbidden("Only its requester, an admin or a compliance member may refuse it.")
        _require(export, ExportStatus.PENDING, ExportStatus.APPROVED)
        export.is_approved, export.decided_by = False, actor.id
        export.save()
        events.EXPORT_REJECTED.record(actor, export.agent_id, export=export.id)
    return export


def download(actor: Actor, export_id: str) -> StreamingHttpResponse:
    with locked(actor.workspace):
        export = _downloadable(actor, export_id)
        events.EXPORT_DOWNLOADED.record(actor, export.agent_id, export=export.id)
    response = StreamingHttpResponse(_pages(actor, export_id), "application/jsonl")
    response["Content-Disposition"] = str(content_disposition_header(True, f"{export.id}.jsonl"))
    response["Cache-Control"] = "no-store"
    return response


def _pages(actor: Actor, export_id: str) -> Iterator[bytes]:
    """Each is read and noted under the lock, so an erasure either precedes it or learns of it."""
    after, key = "", new_key()
    while True:
        with locked(actor.workspace):
            export = _downloadable(actor, export_id)
            records = training_data.records_after(export, after)
            if not records:
                return
            disclosures.note(actor, records, source=export.id, recipient=export.recipient)
            page = training_data.as_jsonl(actor, records, key)
        after = records[-1].id
        yield page


def _downloadable(actor: Actor, export_id: str) -> TrainingExport:
    export = selectors.export(actor, export_id)
    if actor.id != export.requester or not may_request(actor):
        raise Forbidden("Only the person who asked for it may download it.")
    _require(export, ExportStatus.APPROVED)
    return export


def _require(export: TrainingExport, *statuses: ExportStatus) -> None:
    if export.status not in statuses:
        raise Conflict(f"This export is {export.status}.", code=export.status.value)


def _oversees(actor: Actor) -> bool:
    return actor.member is not None and (actor.is_admin or actor.is_compliance)
