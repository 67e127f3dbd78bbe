"""After a restore: doing again, from the ledger, what the backup is too old to know of."""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from typing import Any

from django.db.models import Model, Q

from audit import ledger
from audit.ids import new_id
from audit.registry import DECLARATIONS
from governance.compliance import events, purge
from governance.compliance.holds import steps as holds
from governance.compliance.models import ANSWERED, Hold, Redaction, RequestStatus, SubjectRequest
from governance.compliance.redaction import actions
from governance.compliance.rights import (
    deadlines,
    execution,
    export_lifecycle,
    offers,
    progress,
    restriction,
    scan,
    traces,
)
from governance.compliance.rights.identifiers import EVERY, Identifiers
from governance.compliance.rights.redact import Rewriter
from governance.evaluation.actions import check_keys
from governance.incidents import containment
from governance.proposals.actions.lock_revoke import revoke
from governance.proposals.oversight.rereads import ask_to_reread
from memory import limits
from memory.documents.models import Entry
from memory.text.mentions.fold import folded
from memory.text.mentions.spellings import spellings as spellings_of
from memory.workspaces.actions import agents, keys, members, workspaces
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import User, Workspace

Line = dict[str, Any]
_WHY = "Done again after a restore. The reason given at the time was not in the backup."
_AWAITING = "[awaiting rectification]"
_CORRECT_AGAIN = (
    "A restored backup lacked this request's corrections. The wrong text has been taken out of the "
    f"records, which now read {_AWAITING}. Correct them again."
)


def reapply_ledger() -> int:
    """Apply each entry that the database does not reflect, purge, and say how many there were."""
    applied = 0
    for line in ledger.entries():
        if workspace := Workspace.objects.filter(id=line["workspace"]).first():
            applied += reapply(Actor.operator(workspace), line)
    export_lifecycle.delete_expired()
    execution.purge_and_complete()
    return applied


def reapply(actor: Actor, line: Line) -> bool:
    """Apply one entry, unless the database reflects it."""
    return _STEPS[line["kind"]](actor, line)


def _request(actor: Actor, line: Line) -> bool:
    """An erasure or a restriction. The identifiers that the backup lacks are found by digest."""
    if _is_finished(line):
        return False
    # Release 0.1.0 took every identifier everywhere, and what it erased stays erased.
    reported = line.get("reported", {actor.id: line["traces"]})
    spellings = {who: traces.spellings(actor.workspace, each) for who, each in reported.items()}
    with locked(actor.workspace):
        request = _registered(actor, line)
        identifiers = request.subject.identifiers
        known = {folded(each.text) for each in Identifiers(request).counting}
        known |= _reversed(known.union(*spellings.values()))
        for reporter, texts in spellings.items():
            for text in texts - known:
                # A digest has no capitals, and a name without them may pass for ordinary words.
                name = text.title()[: limits.IDENTIFIER_CHARACTERS]
                key = offers.id_of(request, name)
                # Only by its id is an offer known again, and matched as narrowly as it was.
                if key not in line.get("offered", ()) or identifiers.filter(id=key).exists():
                    key = new_id("idn")
                identifiers.get_or_create(text=name, defaults={"id": key, "reporter": reporter})
        request.accepted = {key: [EVERY] for key in line.get("accepted", [EVERY])}
        counting = identifiers.exclude(id__in=line.get("only_where_chosen", ()))
        request.accepted |= {key: [] for key in counting.values_list("id", flat=True)}
        request.save(update_fields=["accepted"])
        progress.move(actor, request, RequestStatus.RUNNING)
    execution.carry_out(request.id, is_replay=True)
    return True


def _reversed(names: set[str]) -> set[str]:
    """As a name of its own, "Lee, Ann" would be found in "Jim Lee, Ann Smith" too."""
    ways = (way for name in names if "," not in name for way in spellings_of(name))
    return {way.text for way in ways if way.is_reversed}


def _rectification(actor: Actor, line: Line) -> bool:
    """The ledger holds no words, so the wrong ones go, and the officer is asked for the right."""
    wrong = actor.workspace.records.filter(id__in=line["records"]).exclude(text=_AWAITING)
    if _is_finished(line) or not wrong.exists():
        return False
    with locked(actor.workspace), Rewriter(actor) as rewriter:
        request = _registered(actor, line)
        for record in wrong:
            rewriter.set(record, text=_AWAITING)
            events.RECTIFIED.record(actor, record.id, request=request.id)
        request.status, request.detail = RequestStatus.OPEN, _CORRECT_AGAIN
        request.save(update_fields=["status", "detail"])
        purge.request_purge(actor.workspace_id)
    return True


def _is_finished(line: Line) -> bool:
    finished = (RequestStatus.PURGING, *ANSWERED)
    return SubjectRequest.objects.filter(id=line["request"], status__in=finished).exists()


def _registered(actor: Actor, line: Line) -> SubjectRequest:
    """Its request and subject, either of which may be newer than the backup."""
    subject, _ = actor.workspace.subjects.get_or_create(
        id=line["subject"], defaults={"external_id": new_id("sub")}
    )
    received = date.fromisoformat(line["received_on"])
    known = {"excluded": line["excluded"]}
    new = {
        "type": line["kind"],
        "received_on": received,
        "due_on": deadlines.due_date(received, ()),
    }
    request, _ = actor.workspace.subject_requests.update_or_create(
        id=line["request"], subject=subject, defaults=known, create_defaults=known | new
    )
    return request


def _hold(actor: Actor, line: Line) -> bool:
    """A line of release 0.1.0 names no hold, since a subject had only one."""
    subject = actor.workspace.subjects.filter(id=line["subject"], erased_at=None).first()
    with locked(actor.workspace):
        if subject is None or (
            subject.holds.filter(id=line["hold"]) if "hold" in line else subject.held_at
        ):
            return False
        when = datetime.fromisoformat(line["at"])
        hold_id = line.get("hold") or new_id("hld")
        holds.place(actor, Hold(id=hold_id, subject=subject, reason=_WHY, placed_at=when))
    return True


def _release(actor: Actor, line: Line) -> bool:
    """A later hold, which the backup knows of, stays."""
    found = Hold.objects.filter(
        subject__workspace=actor.workspace, subject=line["subject"], lifted_at=None
    )
    earlier = Q(placed_at__lte=datetime.fromisoformat(line["at"]))
    with locked(actor.workspace):
        # One that was carried over from release 0.1.0 may have another id in each backup.
        standing = list(
            found.filter(Q(id=line["hold"]) if "hold" in line and not line["last"] else earlier)
        )
        for hold in standing:
            holds.lift(actor, hold)
    return bool(standing)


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
        # The text that was redacted may be newer than the backup, and copies of its words older.
        rows = [
            row
            for label, pk in line["rows"]
            for row in scan.stored(scan.declaration_of(label), actor.workspace_id).filter(pk=pk)
        ]
        choice = _words_redacted(actor, line, rows)
        again = Redaction(line["id"], actor.workspace_id, line["target"], actor.id, _WHY)
        return choice is not None and bool(actions.carry_out(actor, again, choice, rows))


def _words_redacted(actor: Actor, line: Line, rows: list[Model]) -> actions.Choice | None:
    """Where the ledger says that they stood or, in an older text, wherever their digest fits."""
    texts = [
        text
        for row in rows
        for name in scan.searched_fields(DECLARATIONS[type(row)])
        if isinstance(text := getattr(row, name), str)
    ]

    def words_at(text: str, start: int) -> str:
        words = text[start : start + line["length"]]
        return words if actions.digest_of(actor, words) == line["digest"] else ""

    for text in texts:
        if line["starts"] and all(words_at(text, start) for start in line["starts"]):
            return actions.Choice(words_at(text, line["starts"][0]), text, line["starts"])
    found = (words_at(text, start) for text in texts for start in range(len(text)))
    words = next(filter(None, found), "")
    return actions.Choice(words, "", []) if words else None


def _revocation(actor: Actor, line: Line) -> bool:
    entry = Entry.objects.filter(
        id=line["entry"], revoked_at=None, document__retired_at=None
    ).first()
    if entry and line.get("wording") and not entry.revisions.filter(id=line["wording"]).exists():
        # The revoked words are newer than the backup, whose own may be the rule that they undid.
        with locked(actor.workspace):
            is_new = not entry.rereads.filter(why="restored").exists()
            if is_new:
                ask_to_reread(actor, entry, "restored")
        return is_new
    if entry:
        revoke(actor, entry.document_id, entry.id, _WHY)
    return entry is not None


def _key(actor: Actor, line: Line) -> bool:
    is_active = actor.workspace.keys.filter(id=line["key"], revoked_at=None).exists()
    if is_active:
        keys.revoke_key(actor, line["key"])
    return is_active


def _check_key(actor: Actor, line: Line) -> bool:
    is_known = actor.workspace.check_keys.filter(id=line["key"]).exists()
    return is_known and check_keys.revoke_check_key(actor, line["key"])


def _roles(actor: Actor, line: Line) -> bool:
    """It only takes roles away: a restore gives nobody more than the backup did."""
    when = datetime.fromisoformat(line["at"])
    with locked(actor.workspace):
        member = actor.workspace.members.filter(user=line["user"], granted_at__lt=when).first()
        held = members.roles_of(actor, member.user) if member else set()
        if member is None or held <= set(line["kept"]):
            return False
        members.give_exactly(actor, member.user, {role for role in held if role in line["kept"]})
    return True


def _suspension(actor: Actor, line: Line) -> bool:
    working = actor.workspace.agents.filter(id=line["agent"], suspended_at=None)
    is_due = working.exclude(resumed_at__gt=datetime.fromisoformat(line["at"])).exists()
    if is_due:
        agents.suspend(actor, line["agent"], _WHY)
    return is_due


def _anonymisation(actor: Actor, line: Line) -> bool:
    user = User.objects.filter(id=line["user"], is_active=True).first()
    if user:
        with locked(actor.workspace):
            members.forget_user(actor, user)
            purge.request_purge(actor.workspace_id)
    return user is not None


def _deletion(actor: Actor, line: Line) -> bool:
    with locked(actor.workspace):
        actor.workspace.subjects.update(held_at=None)
        workspaces.delete_workspace(actor)
    return True


_STEPS: dict[str, Callable[[Actor, Line], bool]] = {
    "erasure": _request,
    "restriction": _request,
    "lift": _lift,
    "rectification": _rectification,
    "hold": _hold,
    "release": _release,
    "redaction": _redaction,
    "revocation": _revocation,
    "key": _key,
    "check-key": _check_key,
    "roles": _roles,
    "suspension": _suspension,
    "anonymisation": _anonymisation,
    "workspace": _deletion,
    "containment": partial(containment.contain_again, why=_WHY),
    "incident-lift": partial(containment.lift_again, why=_WHY),
}
