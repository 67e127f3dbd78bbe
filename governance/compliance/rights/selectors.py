"""Reads of subject requests. Only compliance members see any."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Min, QuerySet
from django.utils import timezone

from governance.compliance.models import ANSWERED, WARNING_DAYS, Item, SubjectRequest
from governance.compliance.rights import scan, search
from memory.errors import Forbidden, NotFound
from memory.workspaces.actors import Actor
from memory.workspaces.selectors import actor_names


@dataclass(frozen=True)
class IdentifierUse:
    id: str
    text: str
    supplied_by: str
    is_self_reported: bool
    matches: int
    included: bool


def require_officer(actor: Actor) -> None:
    if not actor.is_compliance:
        raise Forbidden("Only a compliance member may handle subject requests and redactions.")


def requests(actor: Actor) -> QuerySet[SubjectRequest]:
    require_officer(actor)
    return actor.workspace.subject_requests.select_related("subject")


def request(actor: Actor, request_id: str) -> SubjectRequest:
    found = requests(actor).filter(id=request_id).first() if actor.is_compliance else None
    if found is None:
        raise NotFound("There is no such request.")
    return found


def urgent(actor: Actor) -> QuerySet[SubjectRequest]:
    """Unanswered, and overdue or nearly so."""
    soon = timezone.localdate() + timedelta(days=WARNING_DAYS)
    return requests(actor).exclude(status__in=ANSWERED).filter(due_on__lte=soon)


def items(actor: Actor, found: SubjectRequest) -> QuerySet[Item]:
    """The first row of each group."""
    firsts = _rows(actor, found).values("group").annotate(first=Min("id")).values("first")
    return Item.objects.filter(id__in=firsts)


def _rows(actor: Actor, found: SubjectRequest) -> QuerySet[Item]:
    return Item.objects.filter(request__in=requests(actor).filter(id=found.id))


def identifier_uses(actor: Actor, found: SubjectRequest) -> list[IdentifierUse]:
    matches = defaultdict(set)
    for page in scan.in_pages(_rows(actor, found).values_list("id", "group", "identifiers")):
        for _, group, matched in page:
            for identifier in matched:
                matches[identifier].add(group)
    known = search.identifiers_of(found.subject)
    names = actor_names(actor, (each.reporter for each in known if each.reporter))
    return [
        IdentifierUse(
            each.id,
            each.text,
            names.get(each.reporter, "the subject's own id"),
            each.reporter.startswith("agt_"),
            len(matches[each.id]),
            each.id not in found.excluded,
        )
        for each in known
    ]
