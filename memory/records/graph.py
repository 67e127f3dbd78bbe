"""Following relations from an entity."""

from dataclasses import dataclass

from memory import embedder
from memory.documents.snapshots import in_batches
from memory.records import selectors
from memory.records.embedding import mark_of
from memory.records.index import index_of
from memory.records.models import Record
from memory.text.terms import terms_of
from memory.text.tokens import fold
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent


@dataclass(frozen=True)
class Reached:
    record: Record
    hops: int


def related(
    actor: Actor, agent: Agent, entity: str, *, subject: str | None = None, hops: int = 1
) -> list[Reached]:
    """The live relations within so many hops of an entity, in either direction, nearest first."""
    scopes = selectors.scopes_seen(actor, agent, subject)
    indexes = [index_of(scope, mark_of(embedder.current(wait=False))) for scope in scopes]
    reached: dict[str, Reached] = {}
    frontier = {fold(entity.strip())}
    seen = set(frontier)
    for hop in range(1, hops + 1):
        candidates: set[str] = set()
        for index in indexes:
            with index.lock:
                for name in frontier:
                    terms = frozenset(terms_of(name).tolist())
                    links = index.links.get(min(terms, default=0), ())
                    candidates |= {
                        index.ids[k.position] for k in links if terms in (k.head, k.tail)
                    }
        batches = in_batches(sorted(candidates - reached.keys()))
        ends: set[str] = set()
        for record in (each for ids in batches for each in selectors.servable_among(ids)):
            # Terms are stemmed, so "Apple" has those of "Apples": compare the names themselves.
            if (names := {fold(record.head), fold(record.tail)}) & frontier:
                reached[record.id] = Reached(record, hop)
                ends |= names
        frontier = ends - seen
        seen |= ends
    return list(reached.values())
