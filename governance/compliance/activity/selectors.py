"""Reads of the audit log, limited to what the actor may see."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from functools import reduce
from operator import and_, or_

from django.db.models import QuerySet

from audit.log import EVENT_TYPES
from audit.models import Event
from governance.compliance.activity import names
from governance.compliance.activity.conditions import (
    ALWAYS,
    NEVER,
    Condition,
    among,
    carries,
    starts_with,
)
from governance.proposals.selectors import proposals
from memory.documents import selectors as documents
from memory.errors import NotFound
from memory.records.selectors import own_records
from memory.runs.selectors import runs
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.models import Subject


@dataclass(frozen=True)
class Search:
    """Which events someone wants and may see. Days are in UTC, and inclusive."""

    workspace_id: str
    condition: Condition
    since: date | None = None
    until: date | None = None
    #: Those whom its words name.
    subjects: Sequence[Subject] = ()

    @property
    def live_events(self) -> QuerySet[Event]:
        """Those that are still in the database, newest first."""
        found = Event.objects.filter(self.condition.q, workspace=self.workspace_id)
        if self.since:
            found = found.filter(at__gte=datetime.combine(self.since, time.min, UTC))
        if self.until:
            found = found.filter(at__lte=datetime.combine(self.until, time.max, UTC))
        return found.order_by("-id")


def visible(actor: Actor) -> Condition:
    """A limited reviewer sees their documents' events, and those by or about them."""
    if actor.agent:
        return NEVER
    if actor.sees_everything:
        return ALWAYS
    return (
        among(documents.documents(actor, with_retired=True), "document")
        | among(proposals(actor), "target")
        | among([actor.id], "actor", "target")
    )


def subject(actor: Actor, subject_id: str) -> Subject:
    """By our own id, which outlasts erasure."""
    found = people.subjects(actor).filter(id=subject_id).first()
    if found is None:
        raise NotFound("There is no such person.")
    return found


def search(
    actor: Actor,
    *,
    words: str = "",
    about: Subject | None = None,
    by: str = "",
    kind: str = "",
    document: str = "",
    since: date | None = None,
    until: date | None = None,
) -> Search:
    """``kind`` is an event's name, or the part before its dot."""
    found, named = _matching(actor, words)
    found &= chosen(actor, by=by, kind=kind, document=document)
    if not (words or about or by or kind):
        # Agents write records and start runs all day, which would bury everything else.
        routine = starts_with("name", "record.") | starts_with("name", "run.")
        found &= ~(routine & starts_with("actor", "agt_"))
    if about:
        found &= _about(actor, [about])
    return Search(actor.workspace_id, found, since, until, named)


def chosen(
    actor: Actor, *, by: str = "", kind: str = "", target: str = "", document: str = ""
) -> Condition:
    found = visible(actor)
    if target:
        found &= among([target], "target")
    if by:
        found &= among([by], "actor")
    if kind:
        found &= among([kind], "name") | starts_with("name", f"{kind}.")
    if document:
        # The first events of a new document's proposal come before the document has an id.
        its_proposals = proposals(actor).filter(document=document)
        found &= among([document], "document") | among(its_proposals, "target")
    return found


def _matching(actor: Actor, words: str) -> tuple[Condition, list[Subject]]:
    """Together the words name a person, or else each of them matches. Also gives those named."""
    whole, split = _named(actor, words), words.split()
    singly = {} if whole or len(split) < 2 else {word: _named(actor, word) for word in split}
    terms = (_mentions(actor, word) | _about(actor, singly.get(word, [])) for word in split)
    named = dict.fromkeys(each for some in (whole, *singly.values()) for each in some)
    return reduce(and_, terms, ALWAYS) | _about(actor, whole), list(named)


def _named(actor: Actor, words: str) -> list[Subject]:
    ours = people.subjects(actor).filter(id=words.lower()) if names.prefix_of(words) else ()
    return list(ours) or people.subjects_named(actor, words)


def _about(actor: Actor, subjects: Sequence[Subject]) -> Condition:
    if not (ids := [each.id for each in subjects]):
        return NEVER
    blocks = documents.documents(actor, with_retired=True).filter(subject__in=ids)
    theirs = (
        ids,
        actor.workspace.subject_requests.filter(subject__in=ids),
        own_records(actor).filter(scope__subject__in=ids),
        runs(actor).filter(subject__in=ids),
        proposals(actor).filter(subject__in=ids),
    )
    targeted = (among(each, "target") for each in theirs)
    return reduce(or_, (*targeted, *map(carries, ids)), among(blocks, "target", "document"))


def _mentions(actor: Actor, word: str) -> Condition:
    lower = word.lower()
    types = [name for name, each in EVENT_TYPES.items() if lower in f"{name} {each.phrase}"]
    unnamed = [key for key, name in people.UNNAMED_ACTORS.items() if lower in name.lower()]
    found = among(types, "name") | among(unnamed, "actor")
    if names.prefix_of(lower):
        found |= among([lower], "actor", "target", "document", "correlation") | carries(lower)
    for rows in names.ids_named(actor, word):
        found |= among(rows, "actor", "target", "document")
    return found
