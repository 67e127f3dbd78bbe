"""A scratch copy of what one run is served. It is plain values, so it leads nowhere real."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.db.models import Q

from memory.documents.models import Document
from memory.documents.snapshots import snapshot
from memory.errors import Invalid
from memory.formats.entries import EntryData, Kind
from memory.formats.merge import render
from memory.formats.settings import Ranker
from memory.records.models import Record
from memory.records.search import search
from memory.runs import prompt
from memory.runs.packing import DEFAULT_RECORD_TOKENS, MOST_RECORDS, fitting
from memory.runs.prompt import Excerpt
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent, Subject

Entries = tuple[EntryData, ...]


@dataclass(frozen=True)
class Proposed:
    """``entries`` merges a change into the document's version. A new document is unsaved, at 0."""

    document: Document
    entries: Entries


@dataclass(frozen=True)
class Scratch:
    documents: Sequence[tuple[Document, Entries]] = ()
    records: Sequence[Excerpt] = ()
    #: The id of the document that the two versions differ in.
    changed: str = ""

    @cached_property
    def system(self) -> str:
        return prompt.prompt_of(
            (each, entries) for each, entries in self.documents if each.kind != Kind.SETTING
        )

    @property
    def data(self) -> str:
        return prompt.data_text(self.records)

    def as_json(self) -> dict[str, Any]:
        return {
            "system": self.system,
            "data": self.data,
            "documents": [_document(each, entries) for each, entries in self.documents],
            "records": [
                {
                    "id": each.record.id,
                    "kind": each.record.kind,
                    "key": each.record.key,
                    "text": each.text,
                }
                for each in self.records
            ],
        }


@dataclass(frozen=True)
class Sources:
    """The words that a replay was made from, to tell later whether erasure has altered any."""

    documents: Mapping[str, tuple[int, Entries]]
    records: Mapping[str, str]

    def stand(self, documents: Mapping[str, Document], records: Mapping[str, str]) -> bool:
        return self.records.items() <= records.items() and all(
            key in documents and snapshot(documents[key], number).servable == entries
            for key, (number, entries) in self.documents.items()
        )


def copies(
    system: Actor,
    agent: Agent,
    subject: Subject | None,
    proposed: Proposed,
    query: str,
    episode: Record | None,
) -> tuple[Scratch, Scratch, Sources]:
    """The current memory and the candidate. Read for each case, so what is erased stays out."""
    target = proposed.document
    served = agent.documents.filter(Q(subject=None) | Q(subject=subject), retired_at=None)
    served = served.exclude(kind=Kind.FILE)
    numbers = {each: target.version if each.id == target.id else each.version for each in served}
    current = {each: snapshot(each, number).servable for each, number in numbers.items()}
    stored = next((each for each in current if each.id == target.id), None)
    candidate = dict(current)
    if (stored or not target.version) and target.kind != Kind.FILE:
        candidate[stored or target] = servable(proposed, stored)

    recalled: dict[Ranker, list[Excerpt]] = {}
    sides = []
    for side in (current, candidate):
        if (ranker := _ranker(side)) not in recalled:
            recalled[ranker] = _recalled(system, agent, subject, query, episode, ranker)
        settings = [each for each in side if each.kind == Kind.SETTING]
        ordered = prompt.in_prompt_order(each for each in side if each not in settings)
        documents = [(each, side[each]) for each in [*ordered, *settings]]
        sides.append(Scratch(documents, recalled[ranker], target.id))
    records = [*filter(None, [episode]), *(each.record for s in sides for each in s.records)]
    sources = Sources(
        {each.id: (numbers[each], entries) for each, entries in current.items()},
        {each.id: each.text for each in records},
    )
    return sides[0], sides[1], sources


def servable(proposed: Proposed, stored: Document | None) -> Entries:
    """The candidate as an agent would be given it, with the entries that it keeps read anew."""
    base = snapshot(stored, proposed.document.version)
    kept = {entry.revision: entry for entry in base.entries}
    return tuple(
        replace(kept.get(entry.revision, entry), before=entry.before, after=entry.after)
        for entry in proposed.entries
        if entry.id not in base.revoked and entry.id not in base.restricted
    )


def _ranker(documents: Mapping[Document, Entries]) -> Ranker:
    named = [d for d in documents if d.kind == Kind.SETTING and d.name == Ranker.document]
    if own := max(named, key=lambda each: each.owner_id is not None, default=None):
        with suppress(Invalid):
            return Ranker.parse(render(Kind.SETTING, documents[own]))
    return Ranker()


def _recalled(
    system: Actor,
    agent: Agent,
    subject: Subject | None,
    query: str,
    episode: Record | None,
    ranker: Ranker,
) -> list[Excerpt]:
    known_as = subject.external_id if subject else None
    hits = search(system, agent, query, subject=known_as, limit=MOST_RECORDS, ranker=ranker)
    # An episode must not recall itself, or what came of it. Ids sort by the time of writing.
    earlier = [hit for hit in hits if episode is None or hit.record.id < episode.id]
    return [excerpt for _, excerpt in fitting(earlier, DEFAULT_RECORD_TOKENS)]


def _document(document: Document, entries: Entries) -> dict[str, Any]:
    shown: dict[str, Any] = {"name": document.name, "kind": document.kind}
    if document.kind == Kind.SKILL:
        return shown | {"files": {each.path: each.body for each in entries if each.blob is None}}
    return shown | {"text": render(Kind(document.kind), entries)}
