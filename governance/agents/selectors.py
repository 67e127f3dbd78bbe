"""What needs a person's attention in one agent, as far as the reader may see."""

from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from governance.drift import credit, distances
from governance.drift.dashboards.overview import AgentStatus
from governance.drift.since_sign_off import Changes, changes_since_sign_off
from governance.drift.statistics.credit import Verdict
from governance.incidents import selectors as incidents
from governance.incidents.models import Incident, Item
from governance.proposals import selectors as proposals
from governance.proposals.models import Proposal, Status
from memory.documents import selectors as documents
from memory.documents.models import Document, Entry
from memory.documents.snapshots import snapshot
from memory.formats.entries import EntryData, Kind
from memory.records import selectors as records
from memory.records.models import Record
from memory.runs.models import Run
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent, Key

EXPIRES_SOON = timedelta(days=14)
#: Comparing two versions reads both, so it is done for the documents that have moved furthest.
MOST_DOCUMENTS = 12


class DocumentDrift(NamedTuple):
    document: Document
    gdi: float
    changes: Changes | None


class HarmfulRule(NamedTuple):
    document: Document
    entry: EntryData
    effect: float
    may_remove: bool


@dataclass(frozen=True)
class Attention:
    waiting: int
    is_paused: bool
    quarantined: int
    incidents: list[Incident]
    expiring_keys: list[Key]
    lacks_a_key: bool
    #: Past the threshold with no alarm to say so, or with a loosened rule.
    moved: list[DocumentDrift]

    def __bool__(self) -> bool:
        return any(vars(self).values())


def drifts(status: AgentStatus) -> list[DocumentDrift]:
    return [
        DocumentDrift(
            each, gdi, changes_since_sign_off(each) if each.version != each.baseline else None
        )
        for each, gdi in status.drifts[:MOST_DOCUMENTS]
    ]


def attention(
    actor: Actor, status: AgentStatus, listed: list[DocumentDrift], threshold: float
) -> Attention:
    agent, now, sees_all = status.agent, timezone.now(), actor.sees_everything
    keys = people.keys(actor).filter(agent=agent, revoked_at=None, expires_at__gt=now)
    alarmed = {alarm.document_id for alarm in status.alarms if alarm.kind == "drift"}
    return Attention(
        waiting=waiting(actor).filter(_concerning(agent)).count(),
        is_paused=sees_all and proposals.pauses(actor).filter(agent=agent).exists(),
        quarantined=records.quarantined(actor).filter(scope__agent=agent).count()
        if sees_all
        else 0,
        incidents=_open_incidents(actor, agent) if sees_all else [],
        expiring_keys=list(keys.filter(expires_at__lt=now + EXPIRES_SOON)),
        lacks_a_key=actor.is_admin and not keys.exists(),
        moved=[
            each
            for each in listed
            if each.changes
            and (
                each.changes.loosened or (each.gdi >= threshold and each.document.id not in alarmed)
            )
        ],
    )


def waiting(actor: Actor) -> QuerySet[Proposal]:
    """Planted proposals count, as they do in the queue, or the difference would give them away."""
    return proposals.proposals(actor).filter(status=Status.PENDING)


def harmful_rules(actor: Actor, agent: Agent) -> list[HarmfulRule]:
    found = []
    for document in distances.watched(actor).filter(agents=agent).exclude(kind=Kind.FILE):
        entries = {entry.id: entry for entry in snapshot(document).entries}
        found += [
            HarmfulRule(
                document,
                entries[each.id],
                each.estimate.effect,
                documents.may_review(actor, document),
            )
            for each in credit.credit_of_entries(actor, document)
            if each.verdict is Verdict.HARMFUL and each.id in entries
        ]
    return sorted(found, key=lambda each: each.effect)


def _concerning(agent: Agent) -> Q:
    return Q(agent=agent) | Q(recipient=agent) | Q(document__owner=agent)


def _open_incidents(actor: Actor, agent: Agent) -> list[Incident]:
    """Those that name it, or that reached one of its records, runs or rules."""
    key = OuterRef("key")
    reached = Item.objects.filter(
        Exists(Record.objects.filter(id=key, scope__agent=agent))
        | Exists(Run.objects.filter(id=key, agent=agent))
        | Exists(Entry.objects.filter(id=key, document__agents=agent)),
        incident=OuterRef("id"),
    )
    unsettled = incidents.incidents(actor).filter(id__in=incidents.waiting(actor))
    return list(unsettled.filter(Q(agent=agent.id) | Exists(reached)).order_by("opened_at"))
