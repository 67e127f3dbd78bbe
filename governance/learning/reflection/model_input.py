"""All that the model is shown. A brief is read before each call, and again after it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db.models import Q

from governance.drift.rewards import scored_runs
from governance.learning.reflection import selectors
from governance.proposals import selectors as proposals
from governance.proposals.models import OPEN, Proposal, Status, Verdict
from governance.verifiers.base import Severity
from memory.documents import selectors as documents
from memory.documents.snapshots import snapshot
from memory.formats.entries import Kind
from memory.records.models import Record, Trust
from memory.records.selectors import servable_among
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent, Subject

EPISODE_CHARACTERS = 2_000
DOCUMENT_CHARACTERS = 16_000
_UNSERVED = [kind for kind in Kind if not kind.is_served]
MOST_DOCUMENTS = 50
EARLIER_DRAFTS = 10
_DRAFT_CHARACTERS = 1_000


@dataclass(frozen=True)
class Brief:
    episodes: list[Record]
    data: dict[str, Any]

    @property
    def subject(self) -> Subject | None:
        return _only_subject(self.episodes)


def for_notes(system: Actor, agent: Agent, ids: Sequence[str]) -> Brief:
    """Episodes alone. Nothing else is there to find its way into a record."""
    episodes = list(selectors.episodes(system, agent).filter(id__in=ids))
    return Brief(episodes, {"episodes": [*map(_episode, episodes)]})


def for_lesson(
    system: Actor, agent: Agent, ids: Sequence[str], blocked: Proposal | None = None
) -> Brief:
    episodes = list(selectors.episodes(system, agent).filter(id__in=ids))
    runs = scored_runs(system, {episode.run for episode in episodes})
    rewards = {run: round(each.reward, 2) for run, each in runs.items()}
    # Numbers show whether several people are behind a pattern, without saying who.
    people = list(dict.fromkeys(episode.scope_id for episode in episodes))
    subject = _only_subject(episodes)
    data: dict[str, Any] = {
        "episodes": [
            _episode(each)
            | {"reward": rewards.get(each.run), "subject": people.index(each.scope_id) + 1}
            for each in episodes
        ],
        "documents": list(_documents(system, agent, subject)),
        "rejected": _earlier(system, agent, subject, [Status.REJECTED]),
        "waiting": _earlier(system, agent, subject, [s for s in OPEN if s != Status.BLOCKED]),
    }
    if blocked:
        failed = proposals.reviewed_proposal(system, blocked.id)
        findings = (each for check in failed.current.checks.all() for each in check.findings.all())
        faults = sorted(each.message for each in findings if each.severity == Severity.BLOCK)
        data["blocked"] = _draft(failed) | {"faults": faults[:EARLIER_DRAFTS]}
    return Brief(episodes, data)


def _only_subject(episodes: Sequence[Record]) -> Subject | None:
    subjects = {episode.scope.subject for episode in episodes}
    return subjects.pop() if len(subjects) == 1 else None


def _episode(episode: Record) -> dict[str, Any]:
    text, half = episode.text, EPISODE_CHARACTERS // 2
    if len(text) > EPISODE_CHARACTERS:
        text = f"{text[:half]}\n[…]\n{text[-half:]}"
    return {"id": episode.id, "trust": Trust(episode.trust).label, "text": text}


def _documents(system: Actor, agent: Agent, subject: Subject | None) -> Iterator[dict[str, Any]]:
    """Of a skill, only its name. Entries are shown whole, for as long as there is room."""
    followed = documents.documents(system).filter(
        Q(subject=None) | Q(subject=subject), agents=agent
    )
    room = DOCUMENT_CHARACTERS
    for document in followed.exclude(kind__in=_UNSERVED).order_by("id")[:MOST_DOCUMENTS]:
        live, entries = snapshot(document), []
        for entry in live.servable if Kind(document.kind).is_markdown else ():
            if (size := len(entry.body) + len(entry.id)) <= room:
                room -= size
                entries.append(
                    {"id": entry.id, "text": entry.body, "locked": entry.id in live.locked}
                )
        yield {
            "name": document.name,
            "kind": document.kind,
            "version": document.version,
            "entries": entries,
        }


def _earlier(
    system: Actor, agent: Agent, subject: Subject | None, statuses: Sequence[str]
) -> list[dict[str, Any]]:
    found = proposals.proposals(system).filter(
        Q(document__in=agent.documents.all()) | Q(recipient=agent),
        Q(subject=None) | Q(subject=subject),
        status__in=statuses,
        is_drill=False,
    )
    latest = found.exclude(kind__in=_UNSERVED).order_by("-id")[: 3 * EARLIER_DRAFTS]
    drafts = latest.prefetch_related("current__changes", "decisions")
    cited = {record for each in drafts for record in each.current.evidence}
    live = set(servable_among(cited).values_list("id", flat=True))
    # A draft may repeat the words of its evidence, so it goes no further than they may.
    shown = (each for each in drafts if live.issuperset(each.current.evidence))
    return [_draft(each) | _reasons(each) for each in islice(shown, EARLIER_DRAFTS)]


def _draft(proposal: Proposal) -> dict[str, Any]:
    live = snapshot(proposal.document)
    changes = (
        {"op": each.op, "entry": each.entry, "text": each.body[:_DRAFT_CHARACTERS]}
        for each in proposal.current.changes.all()
        if each.entry not in live.restricted and each.op != "respace"
    )
    return {"document": proposal.name, "changes": list(islice(changes, 5))}


def _reasons(proposal: Proposal) -> dict[str, Any]:
    standing = (each for each in proposal.decisions.all() if each.ended_at is None)
    reasons = [e.reason[:_DRAFT_CHARACTERS] for e in standing if e.verdict != Verdict.APPROVE]
    return {"reasons": reasons}
