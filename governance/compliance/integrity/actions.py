"""What admins and compliance officers do with the log."""

from collections.abc import Iterable
from contextlib import suppress

from django.db import transaction

from audit import events, reading, sealer
from audit.checkpoints import Checkpoint
from audit.errors import Invalid
from audit.log import Acting
from governance.compliance.integrity.tasks import VERIFY
from memory.errors import Conflict, Forbidden
from memory.jobs.queue import enqueue_once
from memory.workspaces.actors import Actor


def may_audit(actor: Actor) -> bool:
    return actor.is_admin or actor.is_compliance


def require_auditor(actor: Actor, to: str) -> None:
    if not may_audit(actor):
        raise Forbidden(f"Only an admin or a compliance officer may {to}.")


def verify_soon(actor: Actor) -> None:
    require_auditor(actor, "start a check of the log")
    enqueue_once(VERIFY, actor.workspace_id, workspace=actor.workspace_id)


def export(actor: Actor) -> Iterable[bytes]:
    require_auditor(actor, "export the log")
    return logged_export(actor)


def logged_export(actor: Acting, leaf: int | None = None) -> Iterable[bytes]:
    """The lines of a bundle: the whole log, or the proof of one event. The caller authorizes."""
    workspace_id = actor.workspace_id
    with transaction.atomic():
        events.EXPORTED.record(actor, workspace_id, leaf=leaf)
    # A log that can no longer be sealed is the very one that an auditor wants to see.
    with suppress(Invalid):
        sealer.seal(workspace_id)
    try:
        note = reading.latest_note(workspace_id)
        Checkpoint.unverified(note)
        if leaf is None:
            return reading.bundle(workspace_id, note)
        return reading.proof_bundle(workspace_id, note, leaf)
    except Invalid as error:
        raise Conflict(str(error)) from None
