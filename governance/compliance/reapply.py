"""After a restore: doing again, from the ledger, what the backup is too old to know of."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import Any

from audit import ledger
from audit.digests import keyed_digest
from audit.ids import new_id
from governance.compliance import purging, redaction
from governance.compliance.models import ANSWERED, Redaction, RequestStatus, SubjectRequest
from governance.compliance.rights import (
    deadlines,
    execution,
    exporting,
    restriction,
    search,
    traces,
)
from governance.proposals.actions import entries
from memory.documents.models import Entry
from memory.errors import NotFound
from memory.workspaces.actions import keys, members, workspaces
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import User, Workspace

Line = dict[str, Any]
_WHY = "Done again after a restore. The reason given at the time was not in the backup."


def reapply_ledger() -> int:
    """Apply each entry that the database does not reflect, purge, and say how many there were."""
    applied = 0
    for line in ledger.entries():
        if workspace := Workspace.objects.filter(id=line["workspace"]).first():
            applied += _STEPS[line["kind"]](Actor.operator(workspace), line)
    exporting.delete_expired()
    execution.purge_and_complete()
    return applied


def _request(actor: Actor, line: Line) -> bool:
    """An erasure or a restriction. The identifiers that the backup lacks are found by digest."""
    finished = (RequestStatus.PURGING, *ANSWERED)
    if SubjectRequest.objects.filter(id=line["request"], status__in=finished).exists():
        return False
    spellings = traces.spellings(actor.workspace, line["traces"])
    received = date.fromisoformat(line["received_on"])
    with locked(actor.workspace):
        subject, _ = actor.workspace.subjects.get_or_create(
            id=line["subject"], defaults={"external_id": new_id("sub")}
        )
        # The hold must have been lifted, or there would have been no erasure.
        if line["kind"] == "erasure":
            subject.held_at, subject.hold_reason = None, ""
            subject.save(update_fields=["held_at", "hold_reason"])
        for text in spellings - {each.text for each in search.identifiers_of(subject)}:
            subject.identifiers.create(text=text, reporter=actor.id)
        known = {"status": RequestStatus.RUNNING, "excluded": line["excluded"]}
        new = {
            "type": line["kind"],
            "received_on": received,
            "due_on": deadlines.due_date(received, ()),
        }
        actor.workspace.subject_requests.update_or_create(
            id=line["request"], subject=subject, defaults=known, create_defaults=known | new
        )
    execution.carry_out(line["request"], is_replay=True)
    return True


def _lift(actor: Actor, line: Line) -> bool:
    with locked(actor.workspace):
        request = actor.workspace.subject_requests.filter(id=line["request"]).first()
        if request is None or not request.is_restricting:
            return False
        restriction.lift(actor, request)
    return True


def _redaction(actor: Actor, line: Line) -> bool:
    if Redaction.objects.filter(id=line["id"]).exists():
        return False
    with locked(actor.workspace):
        # The revision that was redacted may be newer than the backup, and its words older.
        texts = [
            redaction.Target(row, "body") for row in redaction.texts_of_entry(actor, line["entry"])
        ]
        with suppress(NotFound):
            texts.insert(0, redaction.target_of(actor, line["target"]))
        for target in texts:
            for start in (line["start"], *range(len(target.text))):
                words = target.text[start : start + line["length"]]
                if keyed_digest(actor.workspace.digest_key, "redaction", words) == line["digest"]:
                    again = Redaction(
                        line["id"], actor.workspace_id, line["target"], actor.id, _WHY
                    )
                    redaction.carry_out(actor, again, target, start, words)
                    return True
    return False


def _revocation(actor: Actor, line: Line) -> bool:
    entry = Entry.objects.filter(
        id=line["entry"], revoked_at=None, document__retired_at=None
    ).first()
    if entry:
        entries.revoke(actor, entry.document_id, entry.id, _WHY)
    return entry is not None


def _key(actor: Actor, line: Line) -> bool:
    is_active = actor.workspace.keys.filter(id=line["key"], revoked_at=None).exists()
    if is_active:
        keys.revoke_key(actor, line["key"])
    return is_active


def _anonymisation(actor: Actor, line: Line) -> bool:
    user = User.objects.filter(id=line["user"], is_active=True).first()
    if user:
        with locked(actor.workspace):
            members.forget_user(actor, user)
            purging.request_purge(actor.workspace_id)
    return user is not None


def _deletion(actor: Actor, line: Line) -> bool:
    actor.workspace.subjects.update(held_at=None)
    workspaces.delete_workspace(actor)
    return True


_STEPS: dict[str, Callable[[Actor, Line], bool]] = {
    "erasure": _request,
    "restriction": _request,
    "lift": _lift,
    "redaction": _redaction,
    "revocation": _revocation,
    "key": _key,
    "anonymisation": _anonymisation,
    "workspace": _deletion,
}
