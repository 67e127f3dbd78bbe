"""Raising, acknowledging and clearing alarms."""

from contextlib import suppress

from django.utils import timezone

from governance.drift import events, topics
from governance.drift.alarms import conditions, selectors
from governance.drift.alarms.sentences import sentence
from governance.drift.models import Alarm, AlarmKind
from governance.proposals.actions.rollback import propose_rollback
from governance.proposals.models import Purpose
from memory import embedder
from memory.documents.models import Document
from memory.documents.selectors import require_review
from memory.errors import Conflict, Refusal
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

_URGENT = (AlarmKind.WORSE, AlarmKind.DRIFT, AlarmKind.JUDGE)


def review(system: Actor) -> None:
    """Make the alarms match what is true now. Measuring is slow, so it comes before the lock."""
    due = {(each.kind, each.key): each for each in conditions.states(system)}
    worse = list(conditions.worse_versions(system))
    if not (due or worse or selectors.active(system).exists()):
        return
    # By words alone the index is lower, which is no sign that the drift has gone.
    is_unmeasured = embedder.is_failing()
    with locked(system.workspace):
        for alarm in selectors.active(system):
            if alarm.kind == AlarmKind.WORSE:
                if _is_undone(alarm):
                    _clear(system, alarm)
            elif (current := due.pop((alarm.kind, alarm.key), None)) is None:
                if not (is_unmeasured and _is_of_the_same_baseline(alarm)):
                    _clear(system, alarm)
            elif current.figures != alarm.figures:
                alarm.figures = current.figures
                alarm.save(update_fields=["figures"])
        for alarm in [*due.values(), *worse]:
            if _is_still_news(system, alarm):
                _raise(system, alarm)


def acknowledge(actor: Actor, alarm_id: str) -> Alarm:
    """Say that a person has seen it. It stands until its cause is gone, but asks for nobody."""
    with locked(actor.workspace):
        alarm = selectors.alarm(actor, alarm_id)
        require_review(actor, alarm.document, "acknowledge an alarm")
        if alarm.state != "open":
            raise Conflict(f"This alarm has already been {alarm.state}.")
        alarm.acknowledged_by, alarm.acknowledged_at = actor.id, timezone.now()
        alarm.save(update_fields=["acknowledged_by", "acknowledged_at"])
        events.ALARM_ACKNOWLEDGED.record(actor, alarm.id, document=alarm.document_id or "")
    return alarm


def _is_of_the_same_baseline(alarm: Alarm) -> bool:
    document = alarm.document if alarm.kind == AlarmKind.DRIFT else None
    if document is None or document.retired_at:
        return False
    return bool(alarm.figures["baseline"] == document.baseline != document.version)


def _is_undone(alarm: Alarm) -> bool:
    """A later edit may have nothing to do with it, so that ends it only once someone has looked."""
    document, version = alarm.document, alarm.figures["version"]
    assert document
    # Putting one entry back restores no version, and is such an edit.
    rollbacks = document.proposals.filter(purpose=Purpose.ROLLBACK, applied_version__gt=version)
    rollbacks = rollbacks.exclude(restores=None)
    is_superseded = alarm.acknowledged_at and document.version > version
    return bool(document.retired_at or is_superseded or rollbacks.exists())


def _is_still_news(system: Actor, alarm: Alarm) -> bool:
    """Its document may have moved on while it was measured, or another worker been first."""
    if alarm.document is None:
        return True
    unchanged = Document.objects.filter(id=alarm.document.id, stamp=alarm.document.stamp)
    raised = selectors.active(system).filter(kind=alarm.kind, key=alarm.key)
    return unchanged.exists() and not raised.exists()


def _raise(system: Actor, alarm: Alarm) -> None:
    document = alarm.document_id or ""
    if alarm.kind == AlarmKind.WORSE:
        # There may be nothing to go back to, as when the version came from a revocation.
        with suppress(Refusal):
            back_to = alarm.figures["back_to"]
            rationale = f"Roll back to version {back_to}. {sentence(alarm)}"
            alarm.proposal = propose_rollback(system, document, back_to, rationale).proposal
    alarm.workspace = system.workspace
    alarm.save(force_insert=True)
    about = {"kind": alarm.kind, "agent": alarm.agent_id, "proposal": alarm.proposal_id}
    events.ALARM_RAISED.record(system, alarm.id, document=document, **about)
    topics.ALARMS[alarm.kind].announce(
        system,
        alarm.id,
        link=alarm.get_absolute_url(),
        document=document,
        urgent=alarm.kind in _URGENT,
        **about,
        **alarm.figures,
    )


def _clear(system: Actor, alarm: Alarm) -> None:
    alarm.cleared_at = timezone.now()
    alarm.save(update_fields=["cleared_at"])
    events.ALARM_CLEARED.record(system, alarm.id, document=alarm.document_id or "")
