"""What a reviewer does in an incident."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from governance.incidents import containment, events, items, rules, selectors
from governance.incidents.models import Incident, RuleDecision, Status, Type, Verdict
from governance.proposals.actions.lock_revoke import revoke
from governance.proposals.actions.rollback import propose_earlier_wording
from memory import limits
from memory.clean_input import clean_note
from memory.documents import selectors as documents
from memory.documents.models import Entry
from memory.documents.snapshots import in_batches
from memory.errors import Conflict, Forbidden, Invalid
from memory.jobs.queue import enqueue
from memory.jobs.runner import wait_for
from memory.records import embargoes
from memory.records.drafts import clean_origin
from memory.records.selectors import own_records
from memory.runs.selectors import runs
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

#: An incident up to this size is carried out while its reviewer waits, even with no worker free.
_ITEMS_AT_ONCE = 20_000
_WAIT_SECONDS = 5
_CHOSEN_BY_HAND = (Type.RECORD, Type.RUN)


@dataclass(frozen=True, kw_only=True)
class Terms:
    """All that are given must match. ``subject`` is the caller's own id for the person."""

    agent: str | None = None
    origin: str | None = None
    subject: str | None = None
    records: Sequence[str] | None = None
    text: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    run: str | None = None
    entry: str | None = None


def open_incident(actor: Actor, reason: str, terms: Terms, *, writers: bool = False) -> Incident:
    """Find what it reached. Nothing stops being served until it is contained."""
    require_reviewer(actor)
    incident = _with_terms(actor, terms)
    incident.reason, incident.writers = clean_note(reason, "A reason"), writers
    found = items.search(incident, matches_too=True)
    with locked(actor.workspace):
        incident.save()
        items.store(incident, found)
        events.OPENED.record(actor, incident.id, items=len(found.new))
    return incident


def choose(actor: Actor, incident_id: str, choices: Mapping[str, bool]) -> Incident:
    """Include items, or leave them out. In a contained incident, that takes effect."""
    with _changing(actor, incident_id, Status.OPEN, Status.CONTAINED) as incident:
        _note_choices(actor, incident, choices)
        if incident.status == Status.CONTAINED:
            _order(actor, incident, Status.CONTAINING)
        else:
            incident.move(Status.OPEN)
    return incident


def contain(actor: Actor, incident_id: str, choices: Mapping[str, bool]) -> Incident:
    """Containing it again takes in what has come to match since."""
    allowed = (Status.OPEN, Status.CONTAINING, Status.CONTAINED)
    with _changing(actor, incident_id, *allowed) as incident:
        if incident.rounds or _unknown(incident, choices):
            items.store(incident, items.search(incident, matches_too=True))
        _note_choices(actor, incident, choices)
        _order(actor, incident, Status.CONTAINING)
    return incident


def lift(actor: Actor, incident_id: str, reason: str) -> Incident:
    with _changing(actor, incident_id, Status.CONTAINED) as incident:
        incident.closing_reason = clean_note(reason, "A reason")
        _order(actor, incident, Status.LIFTING)
    return incident


def dismiss(actor: Actor, incident_id: str, reason: str) -> Incident:
    """Close one that was never contained."""
    with _changing(actor, incident_id, Status.OPEN) as incident:
        incident.closing_reason = clean_note(reason, "A reason")
        incident.ordered_by, incident.closed_at = actor.id, timezone.now()
        incident.move(Status.DISMISSED)
        events.DISMISSED.record(actor, incident.id)
    return incident


def see_through(actor: Actor, incident_id: str) -> Incident:
    """Call it once an order has committed. An emergency must not wait behind other jobs."""
    if selectors.incident(actor, incident_id).items.count() <= _ITEMS_AT_ONCE:
        until = time.monotonic() + _WAIT_SECONDS
        wait_for(containment.JOB, incident_id, until=until, lend_a_hand=True)
    return selectors.incident(actor, incident_id)


def decide_rule(
    actor: Actor, incident_id: str, entry_id: str, verdict: Verdict, reason: str = ""
) -> RuleDecision:
    """To return it, today's words are revoked at once, and the earlier ones are proposed."""
    allowed = (Status.OPEN, Status.CONTAINING, Status.CONTAINED)
    with _changing(actor, incident_id, *allowed) as incident:
        rule = rules.rule(incident, entry_id)
        if verdict not in rule.verdicts:
            raise Conflict(rule.obstacle_to(verdict))
        reason = clean_note(reason, "A reason", required=verdict == Verdict.KEEP)
        # An agent can read the reason for a revocation, so the incident's own is not copied there.
        grounds = reason or "It came from a source that an incident found to be bad."
        decision = RuleDecision(
            incident=incident, entry=entry_id, verdict=verdict, reviewer=actor.id, reason=reason
        )
        if verdict != Verdict.KEEP and rule.live:
            revoke(actor, rule.document.id, entry_id, grounds)
        if verdict == Verdict.RETURN:
            back = propose_earlier_wording(actor, rule.document.id, entry_id, rule.before, grounds)
            decision.proposal = back.proposal.id
        decision.save()
        events.RULE_DECIDED.record(
            actor, incident.id, document=rule.document.id, entry=entry_id, decision=verdict
        )
    return decision


def require_reviewer(actor: Actor) -> None:
    if not (actor.member and actor.reviews_everything):
        raise Forbidden("Only a reviewer of the whole workspace may act on incidents.")


@contextmanager
def _changing(actor: Actor, incident_id: str, *allowed: Status) -> Iterator[Incident]:
    require_reviewer(actor)
    with locked(actor.workspace):
        incident = selectors.incident(actor, incident_id, lock=True)
        if incident.status not in allowed:
            raise Conflict(f"This incident is {incident.status}, not {' or '.join(allowed)}.")
        yield incident


def _order(actor: Actor, incident: Incident, status: Status) -> None:
    incident.ordered_by = actor.id
    incident.move(status)
    (events.LIFTING if status == Status.LIFTING else events.CONTAINING).record(actor, incident.id)
    enqueue(containment.JOB, incident.id, workspace=actor.workspace_id)


def _unknown(incident: Incident, choices: Mapping[str, bool]) -> list[str]:
    keys = incident.items.values_list("key", flat=True)
    known = {key for some in in_batches(list(choices)) for key in keys.filter(key__in=some)}
    return sorted(choices.keys() - known - incident.choices.keys())


def _note_choices(actor: Actor, incident: Incident, choices: Mapping[str, bool]) -> None:
    if unknown := _unknown(incident, choices):
        raise Invalid(f"{unknown[0][:40]!r} is no item of this incident. Its preview lists them.")
    for key, is_included in choices.items():
        if not is_included and Type.of(key) not in _CHOSEN_BY_HAND:
            raise Invalid(
                f"Only records and runs can be left out, and {key} is a {Type.of(key)}. "
                "A rule stays as it is unless a reviewer decides otherwise."
            )
    if chosen := {key: each for key, each in choices.items() if Type.of(key) in _CHOSEN_BY_HAND}:
        incident.choices |= chosen
        included = sum(chosen.values())
        events.CHOSEN.record(actor, incident.id, included=included, left_out=len(chosen) - included)


def _with_terms(actor: Actor, terms: Terms) -> Incident:
    """A term that names nothing is refused, as it would find nothing and look like good news."""
    given = {name: value for name, value in vars(terms).items() if value is not None}
    if not given:
        raise Invalid("Say where to start: an origin, a person, words, a period or records.")
    for name, value in given.items():
        if not (value.strip() if isinstance(value, str) else value):
            raise Invalid(f"{name} is empty. Leave it out, or give it a value.")
    if terms.since and terms.until and terms.until < terms.since:
        raise Invalid("The period ends before it begins.")
    incident = Incident(
        workspace=actor.workspace,
        opened_by=actor.id,
        agent=people.agent(actor, terms.agent).id if terms.agent else "",
        subject=_subject(actor, terms.subject) if terms.subject else "",
        origin=clean_origin(terms.origin or ""),
        text=clean_note(terms.text or "", "The text", required=False),
        records=_records(actor, terms.records or ()),
        since=terms.since,
        until=terms.until,
        run=terms.run or "",
        entry=terms.entry or "",
    )
    if terms.run and not runs(actor).filter(id=terms.run).exists():
        raise Invalid("There is no such run.")
    entries = Entry.objects.filter(document__in=documents.documents(actor))
    if terms.entry and not entries.filter(id=terms.entry).exists():
        raise Invalid("There is no such entry in a document that is in use.")
    incident.terms_digest = incident.digest_terms()
    if origin := incident.origin:
        incident.embargo = {
            "digest": embargoes.digest_of(actor.workspace, origin),
            "length": len(origin),
            "agent": incident.agent,
            "subject": incident.subject,
        }
    return incident


def _subject(actor: Actor, external_id: str) -> str:
    if (subject := people.subject_known_as(actor, external_id)) is None:
        raise Invalid("No person has that id.", code="unknown-subject")
    return subject.id


def _records(actor: Actor, ids: Sequence[str]) -> list[str]:
    if len(ids) > limits.LIST_VALUES:
        raise Invalid(f"Name at most {limits.LIST_VALUES:,} records.")
    ours = own_records(actor).values_list("id", flat=True)
    known = {each for some in in_batches(list(ids)) for each in ours.filter(id__in=some)}
    if unknown := sorted(set(ids) - known):
        raise Invalid(f"There is no record {unknown[0][:40]!r}.")
    return sorted(known)
