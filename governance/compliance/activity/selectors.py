"""Reads of the audit log, limited to what the actor may see."""

from datetime import UTC, date, datetime, time

from django.db.models import Q, QuerySet

from audit.log import EVENT_TYPES
from audit.models import Event
from governance.compliance.activity import names
from governance.proposals.selectors import proposals
from memory.documents import selectors as documents
from memory.errors import Invalid
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor

MOST_WORDS = 12
MOST_CHARACTERS = 500


def events(actor: Actor) -> QuerySet[Event]:
    """Newest first. A limited reviewer sees their documents' events, and those by or about them."""
    if actor.agent:
        return Event.objects.none()
    found = Event.objects.filter(workspace=actor.workspace_id).order_by("-id")
    if actor.sees_everything:
        return found
    theirs = documents.documents(actor, with_retired=True).values("id")
    return found.filter(
        Q(document__in=theirs)
        | Q(target__in=proposals(actor).values("id"))
        | Q(actor=actor.id)
        | Q(target=actor.id)
    )


def matching_events(
    actor: Actor,
    *,
    words: str = "",
    by: str = "",
    kind: str = "",
    document: str = "",
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[Event]:
    """``kind`` is an event's name, or the part before its dot. Days are in UTC, and inclusive."""
    if len(words) > MOST_CHARACTERS or len(words.split()) > MOST_WORDS:
        raise Invalid(f"Search for at most {MOST_WORDS} words and {MOST_CHARACTERS} characters.")
    found = events(actor).filter(*(_mentions(actor, word) for word in words.split()))
    if not (words.strip() or by or kind):
        # Agents write records and start runs all day, which would bury everything else.
        routine = Q(name__startswith="record.") | Q(name__startswith="run.")
        found = found.exclude(routine, actor__startswith="agt_")
    if by:
        found = found.filter(actor=by)
    if kind:
        found = found.filter(Q(name=kind) | Q(name__startswith=f"{kind}."))
    if document:
        # The first events of a new document's proposal come before the document has an id.
        its_proposals = proposals(actor).filter(document=document).values("id")
        found = found.filter(Q(document=document) | Q(target__in=its_proposals))
    if since:
        found = found.filter(at__gte=datetime.combine(since, time.min, UTC))
    if until:
        found = found.filter(at__lte=datetime.combine(until, time.max, UTC))
    return found


def _mentions(actor: Actor, word: str) -> Q:
    lower = word.lower()
    if names.prefix_of(lower):
        columns = Q(actor=lower) | Q(target=lower) | Q(document=lower) | Q(correlation=lower)
        exact = columns | Q(data__icontains=lower)
    else:
        exact = Q()
    types = [name for name, each in EVENT_TYPES.items() if lower in f"{name} {each.phrase}"]
    unnamed = [key for key, name in people.UNNAMED_ACTORS.items() if lower in name.lower()]
    found = exact | Q(name__in=types) | Q(actor__in=unnamed)
    for ids in names.ids_named(actor, word):
        found |= Q(actor__in=ids) | Q(target__in=ids) | Q(document__in=ids)
    return found
