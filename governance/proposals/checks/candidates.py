"""Gathering from the database all that verifiers are given about a proposal."""

from collections.abc import Mapping, Sequence

from django.db.models import Q, QuerySet

from governance.evaluation.scratch_memory import Proposed
from governance.proposals import groups, revisions
from governance.proposals.models import Proposal, Purpose
from governance.proposals.selectors.evidence import incidents_behind
from governance.verifiers.base import Candidate, Cited, Placed, RevokedText
from memory import embedder
from memory.documents.going_back import WayBack
from memory.documents.models import Document
from memory.documents.revocations import Revocations, heir_of
from memory.documents.selectors import steering
from memory.documents.snapshots import snapshot
from memory.formats.entries import EntryData, Kind, Merged
from memory.formats.steering import Steering
from memory.records.models import RecordStatus, Trust
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent, Identifier

#: What documents would hold, by their ids, if other proposals had applied first.
Pending = Mapping[str | None, Sequence[EntryData]]


def candidate_of(proposal: Proposal, *, slow: bool, instead: Pending | None = None) -> Candidate:
    """Only slow verifiers wait for the embedder, which may still be loading."""
    document = proposal.document
    live = snapshot(document)
    agents = agents_of(proposal)
    return Candidate(
        kind=Kind(proposal.kind),
        name=proposal.name,
        path=path_of(proposal),
        moved_from=_moved_from(proposal),
        neighbours=None if slow else _neighbours(proposal, agents),
        steering=_steering(proposal, agents),
        live=live.entries,
        merged=revisions.merged_into_live(proposal, revisions.changes_of(proposal.current)),
        policy=proposal.workspace.policy,
        is_new=document is None,
        by_agent=proposal.is_machine_made,
        about_subject=proposal.subject_id is not None,
        subject=proposal.subject_id or "",
        serves_one_user=len(agents) == 1 and agents[0].single_user,
        baseline=snapshot(document, proposal.new_baseline or document.baseline).entries
        if document
        else None,
        locked=live.locked,
        revoked=_revoked(document),
        left_out=() if slow else _left_out(proposal),
        evidence=_cited(proposal),
        incidents=incidents_behind(proposal),
        served=() if slow else served_beside(proposal, agents, instead or {}),
        known_identifiers=() if slow else _identifiers(proposal),
        rivals=() if slow else groups.rivals_of(proposal),
        embedder=embedder.expected(wait=slow) if document else None,
    )


def reach_candidate_of(proposal: Proposal) -> Candidate:
    """An attach, detach or retirement, as the agents that gain or lose the document see it."""
    entries, is_gained = snapshot(proposal.document).entries, proposal.purpose == Purpose.ATTACH
    agents = [proposal.recipient] if proposal.recipient else agents_of(proposal)
    return Candidate(
        kind=Kind(proposal.kind),
        name=proposal.name,
        path=path_of(proposal),
        neighbours=_neighbours(proposal, agents),
        steering=_steering(proposal, agents),
        live=() if is_gained else entries,
        merged=Merged(entries if is_gained else (), ()),
        policy=proposal.workspace.policy,
    )


def path_of(proposal: Proposal) -> str:
    return proposal.current.path or (proposal.document.path if proposal.document else "")


def agents_of(proposal: Proposal) -> list[Agent]:
    document = proposal.document
    return list(document.agents.all()) if document else [*filter(None, [proposal.recipient])]


def proposed_by(proposal: Proposal, merged: Merged) -> Proposed:
    document = proposal.document or Document(
        name=proposal.name,
        kind=proposal.kind,
        owner_id=proposal.recipient_id,
        subject_id=proposal.subject_id,
    )
    return Proposed(document, merged.entries)


def documents_beside(proposal: Proposal, agents: list[Agent]) -> QuerySet[Document]:
    """The other documents that would be in a run along with this one."""
    others = proposal.workspace.documents.filter(
        Q(subject=None) | Q(subject=proposal.subject_id), agents__in=agents, retired_at=None
    ).exclude(Q(kind__in=[Kind.SETTING, Kind.FILE]) | Q(id=proposal.document_id))
    return others.distinct().order_by("id")


def served_beside(proposal: Proposal, agents: list[Agent], instead: Pending) -> list[EntryData]:
    return [
        entry
        for document in documents_beside(proposal, agents)
        for entry in instead.get(document.id, snapshot(document).entries)
    ]


def _moved_from(proposal: Proposal) -> str:
    was = proposal.document.path if proposal.document else ""
    return "" if was == path_of(proposal) else was


def _neighbours(proposal: Proposal, agents: list[Agent]) -> list[Placed] | None:
    document = proposal.document
    stays = document and document.path == path_of(proposal) and proposal.purpose != Purpose.ATTACH
    if stays or proposal.subject_id:
        return None
    others = proposal.workspace.documents.filter(agents__in=agents, subject=None, retired_at=None)
    rows = others.exclude(id=proposal.document_id).values_list("kind", "name", "path").distinct()
    return [Placed(Kind(kind), name, path) for kind, name, path in rows]


def _steering(proposal: Proposal, agents: list[Agent]) -> Steering:
    """Of several agents, only what is governed for all of them."""
    if proposal.kind != Kind.FILE or not agents:
        return Steering()
    first, *rest = (steering(Actor.system(proposal.workspace), agent) for agent in agents)
    return Steering(
        tuple(place for place in first.places if all(place in each.places for each in rest)),
        tuple(regex for each in (first, *rest) for regex in each.exempt),
    )


def _revoked(document: Document | None) -> list[RevokedText]:
    return [
        RevokedText(
            text.body,
            each.reason,
            path=text.path,
            blob=text.blob,
            earlier=each.earlier,
            was_locked=each.entry in snapshot(document).locked,
            heir=heir_of(each.entry),
        )
        for each in Revocations(document).all
        for text in each.barred
    ]


def _left_out(proposal: Proposal) -> list[tuple[str, str]]:
    if not (proposal.purpose == Purpose.ROLLBACK and proposal.document and proposal.restores):
        return []
    way = WayBack(proposal.document, proposal.restores)
    return [(each.entry.id, each.why) for each in way.left_out()]


def _cited(proposal: Proposal) -> list[Cited]:
    ids = proposal.current.evidence
    records = proposal.workspace.records.filter(id__in=ids).select_related("scope")
    found = {
        record.id: Cited(
            subject=record.scope.subject_id or "",
            is_live=record.state == RecordStatus.LIVE,
            is_untrusted=record.trust == Trust.UNTRUSTED,
            is_echo=record.is_echo,
        )
        for record in records.defer("text", "terms", "vector", "metadata")
    }
    return [found.get(record_id, Cited(is_live=False)) for record_id in ids]


def _identifiers(proposal: Proposal) -> list[str]:
    subjects = proposal.workspace.subjects.exclude(id=proposal.subject_id or "")
    identifiers = Identifier.objects.filter(subject__in=subjects)
    return [
        *subjects.values_list("external_id", flat=True),
        *identifiers.values_list("text", flat=True),
    ]
