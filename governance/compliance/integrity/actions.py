"""What admins and compliance officers do with the log."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from django.db import transaction

from audit import events, read_log, sealer
from audit.checkpoints import LogCheckpoint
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


def logged_export(actor: Acting) -> Iterable[bytes]:
    """The lines of a bundle of the whole log, this export included. The caller authorizes."""
    _note_export(actor, None)
    with _latest_note(actor.workspace_id) as note:
        return read_log.bundle(actor.workspace_id, note)


def logged_proof(actor: Acting, leaf: int) -> Iterable[bytes]:
    """The lines of a bundle that proves one event. The caller authorizes."""
    with _latest_note(actor.workspace_id) as note:
        lines = read_log.proof_bundle(actor.workspace_id, note, leaf)
    _note_export(actor, leaf)
    return lines


@transaction.atomic
def _note_export(actor: Acting, leaf: int | None) -> None:
    events.EXPORTED.record(actor, actor.workspace_id, leaf=leaf)


@contextmanager
def _latest_note(workspace_id: str) -> Iterator[str]:
    # A log that can no longer be sealed is the very one that an auditor wants to see.
    with suppress(Invalid):
        sealer.seal(workspace_id)
    try:
        note = read_log.latest_note(workspace_id)
        LogCheckpoint.unverified(note)
        yield note
    except Invalid as error:
        raise Conflict(str(error)) from None
