"""Turning the opaque ids in events into names and links, as far as the actor may see them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from string import Formatter
from typing import Any, NamedTuple

from django.db.models import Case, F, QuerySet, Value, When
from django.urls import reverse

from governance.compliance.models import SubjectRequest
from governance.notifications.models import Channel
from governance.proposals.selectors import proposals
from memory.documents import selectors as documents
from memory.documents.models import Entry
from memory.records.selectors import own_records
from memory.runs.selectors import runs
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.models import User, Workspace

ERASED_PERSON = "a person since erased"


def _anyone(actor: Actor) -> bool:
    return True


@dataclass(frozen=True)
class IdKind:
    """How to show the ids that have one prefix. ``label`` and ``query`` format a row's fields."""

    noun: str
    rows: Callable[[Actor], QuerySet[Any]]
    label: str = "{name}"
    #: The field in which a search looks for words.
    search: str = ""
    #: The page that shows it, and the fields that make up its address.
    page: str = ""
    route: tuple[str, ...] = ("id",)
    query: str = ""
    #: Who may know what it is, if not all who have ``rows``. Others read "a channel".
    named_for: Callable[[Actor], bool] = _anyone
    #: Who may open its page, if not all who may know what it is.
    linked_for: Callable[[Actor], bool] = _anyone

    @property
    def fields(self) -> set[str]:
        formatted = (field for _, field, _, _ in Formatter().parse(self.label + self.query))
        return {"id", *self.route, *filter(None, formatted)}


class Name(NamedTuple):
    text: str
    url: str = ""
    is_gone: bool = False


_documents = partial(documents.documents, with_retired=True)


def _users(actor: Actor) -> QuerySet[User]:
    # Former members too. Only those whom the workspace's own events name are ever shown.
    return User.objects.all()


def _workspace(actor: Actor) -> QuerySet[Workspace]:
    return Workspace.objects.filter(id=actor.workspace_id)


def _requests(actor: Actor) -> QuerySet[SubjectRequest]:
    found = actor.workspace.subject_requests.all()
    return found if actor.sees_everything else found.none()


def _channels(actor: Actor) -> QuerySet[Channel]:
    found = actor.workspace.channels.all()
    return found if actor.is_admin else found.none()


def _alarms(actor: Actor) -> QuerySet[Any]:
    found = actor.workspace.alarms.all()
    return found if actor.sees_everything else found.none()


def _incidents(actor: Actor) -> QuerySet[Any]:
    return actor.workspace.incidents.all()


def _entries(actor: Actor) -> QuerySet[Entry]:
    return Entry.objects.filter(document__in=_documents(actor))


def _subjects(actor: Actor) -> QuerySet[Any]:
    shown_as = Case(When(erased_at=None, then=F("external_id")), default=Value(ERASED_PERSON))
    return people.subjects(actor).annotate(shown_as=shown_as)


_sees_everything = attrgetter("sees_everything")

KINDS = {
    "usr": IdKind("person", _users, "{username}", "username", "activity", (), "?actor={id}"),
    "agt": IdKind("agent", people.agents, search="name", page="agent"),
    "doc": IdKind("document", _documents, search="name", page="document"),
    "prp": IdKind("proposal", proposals, "a proposal on {name}", "name", "proposal"),
    "ent": IdKind(
        "entry", _entries, "an entry of {document__name}", page="entry", route=("document", "id")
    ),
    "rec": IdKind("record", own_records, "a record ({kind})", page="record"),
    "run": IdKind("run", runs, "a run", page="run"),
    "srq": IdKind(
        "request",
        _requests,
        "a privacy request ({type})",
        page="request",
        named_for=_sees_everything,
        linked_for=attrgetter("is_compliance"),
    ),
    "key": IdKind("key", lambda actor: actor.workspace.keys.all(), "…{last_four}"),
    "cik": IdKind("check key", lambda actor: actor.workspace.check_keys.all(), "CI ({name})"),
    "chn": IdKind(
        "channel", _channels, search="name", page="channel", named_for=attrgetter("is_admin")
    ),
    "bat": IdKind("bulk approval", lambda actor: actor.workspace.batches.all(), "a bulk approval"),
    "alm": IdKind("alarm", _alarms, "an alarm ({kind})", page="drift-alarm"),
    "inc": IdKind(
        "incident", _incidents, "an incident", page="incident", named_for=_sees_everything
    ),
    "wsp": IdKind("workspace", _workspace, page="workspace-settings", route=()),
    "sub": IdKind(
        "person",
        _subjects,
        "{shown_as}",
        page="activity",
        route=(),
        query="?subject={id}",
        named_for=_sees_everything,
    ),
}


def prefix_of(text: str) -> str:
    prefix, _, rest = text.partition("_")
    return prefix if len(rest) >= 20 and rest.isalnum() else ""


def names_of(actor: Actor, ids: Iterable[str]) -> dict[str, Name]:
    """A name for each id of a known kind, in one query for each kind that occurs."""
    wanted = defaultdict(set)
    for each in ids:
        wanted[prefix_of(each)].add(each)
    found = {key: Name(name) for key, name in people.UNNAMED_ACTORS.items()}
    for prefix in wanted.keys() & KINDS.keys():
        kind = KINDS[prefix]
        if not kind.named_for(actor):
            found |= dict.fromkeys(wanted[prefix], Name(f"a {kind.noun}"))
            continue
        why = "deleted" if actor.sees_everything else "deleted or hidden"
        found |= dict.fromkeys(wanted[prefix], Name(f"a {why} {kind.noun}", is_gone=True))
        for row in kind.rows(actor).filter(id__in=wanted[prefix]).values(*kind.fields):
            found[row["id"]] = Name(kind.label.format_map(row), _address(actor, kind, row))
    return found


def ids_named(actor: Actor, word: str) -> Iterator[QuerySet[Any]]:
    """Subqueries for the ids of all whose name holds the word."""
    for kind in KINDS.values():
        if kind.search:
            yield kind.rows(actor).filter(**{f"{kind.search}__icontains": word}).values("id")


def _address(actor: Actor, kind: IdKind, row: dict[str, Any]) -> str:
    if not (kind.page and kind.linked_for(actor)):
        return ""
    path = reverse(kind.page, args=[actor.workspace.slug, *(row[field] for field in kind.route)])
    return path + kind.query.format_map(row)
