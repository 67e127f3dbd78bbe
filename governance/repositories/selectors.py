"""What a checkout needs to know of an agent's documents."""

import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cachetools import LRUCache, cached
from django.db.models import Q, QuerySet

from governance.proposals.models import Purpose, Status
from governance.repositories import history
from governance.repositories.contents import Stamps
from memory.documents import selectors as documents
from memory.documents.models import Document
from memory.errors import Invalid, NotFound
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent


@dataclass(frozen=True)
class Listed:
    document: Document
    files: Stamps
    former_paths: list[str]


@dataclass(frozen=True)
class Recognised:
    document: str
    #: Of the version that it is. Older text with this repository's later merges is none.
    version: int | None
    is_barred: bool


def agent_meant(actor: Actor, name: str = "", holding: Sequence[str] = ()) -> Agent:
    """The caller, the one named, or the only one. ``holding`` has ids from a lock file."""
    if name:
        return people.agent(actor, name)
    agents = people.agents(actor)
    theirs = agents.filter(own_documents__in=holding).distinct()
    if len(found := list(theirs[:2] or agents[:2])) != 1:
        raise Invalid("Say which agent's files these are, with --agent or MNEMOGATE_AGENT.")
    return found[0]


def documents_of(actor: Actor, agent: Agent) -> QuerySet[Document]:
    return documents.documents(actor).filter(agents=agent, subject=None)


def document_of(actor: Actor, agent: Agent, document_id: str) -> Document:
    if (found := documents_of(actor, agent).filter(id=document_id).first()) is None:
        raise NotFound(f"{agent} has no document {document_id[:40]!r}.")
    return found


def listing(actor: Actor, agent: Agent) -> list[Listed]:
    found = documents_of(actor, agent).order_by("id")
    moves = actor.workspace.proposals.filter(document__in=found, status=Status.APPLIED)
    left = defaultdict(list)
    for key, path in moves.exclude(current__moved_from="").values_list(
        "document", "current__moved_from"
    ):
        left[key].append(path)
    return [Listed(each, _stamps(each, each.version), left[each.id]) for each in found]


def former(actor: Actor, agent: Agent) -> list[Listed]:
    """So that a checkout can tell their files, and remove them."""
    leaving = actor.workspace.proposals.filter(
        Q(purpose=Purpose.RETIRE, document__agents=agent)
        | Q(purpose=Purpose.DETACH, recipient=agent),
        status=Status.APPLIED,
        subject=None,
    )
    if not (actor.agent or actor.sees_everything):
        return []
    return [
        Listed(each.document, _stamps(each.document, each.applied_version), [])
        for each in leaving.select_related("document")
        if each.document and each.applied_version
    ]


def recognised(actor: Actor, agent: Agent, held: Mapping[str, Stamps]) -> list[Recognised]:
    """Those of the checkout's documents whose bytes people have approved at some time."""
    return [
        Recognised(document.id, state.version, history.is_barred(document, state))
        for document in documents_of(actor, agent).filter(id__in=held)
        if (state := history.recognise(agent, document, held[document.id]))
    ]


@cached(
    LRUCache(10_000), key=lambda document, number: (document.stamp, number), lock=threading.Lock()
)
def _stamps(document: Document, number: int) -> Stamps:
    return history.State.of(document, "", number).stamps
