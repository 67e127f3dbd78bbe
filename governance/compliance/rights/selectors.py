"""Reads of subject requests. Only compliance members see any."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Min, OuterRef, Q, QuerySet
from django.db.models.functions import Lower
from django.utils import timezone

from governance.compliance.models import (
    ANSWERED,
    WARNING_DAYS,
    Item,
    RequestType,
    SubjectRequest,
    Why,
)
from governance.compliance.people.selectors import is_known, require_officer
from governance.compliance.rights import scan
from governance.compliance.rights.identifiers import Identifiers, Known, Use
from memory.errors import NotFound
from memory.runs.models import Checkpoint
from memory.text.mentions.distinctiveness import Grade
from memory.text.mentions.fold import folded
from memory.text.mentions.spellings import is_name
from memory.workspaces.actors import Actor
from memory.workspaces.models import Identifier, Subject
from memory.workspaces.selectors import actor_names


@dataclass(frozen=True)
class IdentifierUse:
    known: Known
    supplied_by: str
    matches: int
    #: It waits, and reaches beyond their own data, so that using it changes something.
    is_a_question: bool

    @property
    def is_self_reported(self) -> bool:
        return bool(self.known.reporter and self.known.agents)

    @property
    def included(self) -> bool:
        return self.known.use is Use.COUNTS

    @property
    def is_ordinary(self) -> bool:
        return self.known.grade is Grade.ORDINARY


def requests(actor: Actor) -> QuerySet[SubjectRequest]:
    require_officer(actor)
    found = actor.workspace.subject_requests.select_related("subject")
    return found.annotate(is_subject_known=is_known(OuterRef("subject")))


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


def undecided(found: SubjectRequest) -> QuerySet[Item]:
    """The rows in which a match will be left, for want of a person's choice."""
    waiting = found.items.exclude(undecided="").filter(outcome="")
    taken_whole = found.items.filter(included=True)
    if found.type != RequestType.RESTRICTION:
        # From anything else, only the matches that count are taken.
        taken_whole = taken_whole.filter(Q(why=Why.TAGGED) | Q(model=Checkpoint._meta.label))
    return waiting.exclude(group__in=found.excluded).exclude(group__in=taken_whole.values("group"))


def matches_by_identifier(rows: QuerySet[Item]) -> Counter[str]:
    """The list of their identifiers does not count: each is bound to be found there."""
    found = rows.exclude(identifiers=[]).exclude(model=Identifier._meta.label, why=Why.TAGGED)
    matching = found.values_list("id", "group", "identifiers")
    pairs = {
        (key, group) for page in scan.in_pages(matching) for _, group, keys in page for key in keys
    }
    return Counter(key for key, _ in pairs)


def identifier_uses(actor: Actor, found: SubjectRequest) -> list[IdentifierUse]:
    rows, known = _rows(actor, found), Identifiers(found).known.values()
    matches = matches_by_identifier(rows)
    elsewhere = matches_by_identifier(rows.exclude(why=Why.TAGGED))
    names = actor_names(actor, (each.reporter for each in known if each.reporter))
    return [
        IdentifierUse(
            each,
            names.get(each.reporter, "the subject's own id"),
            matches[each.id],
            is_a_question=each.is_waiting and each.id in elsewhere,
        )
        for each in known
        if matches[each.id] or each.use is not Use.OFFERED
    ]


def other_ids(found: SubjectRequest) -> QuerySet[Subject]:
    """Subjects who may be the same person: they share an e-mail address, a long number or an id."""
    counting = [each for each in Identifiers(found).counting if each.grade is Grade.DISTINCTIVE]
    texts = [each.text for each in counting]
    details = [each.text.lower() for each in counting if not is_name(folded(each.text))]
    sharing = Identifier.objects.annotate(lower=Lower("text")).filter(
        lower__in=details, subject__workspace=found.workspace_id
    )
    others = found.workspace.subjects.filter(erased_at=None).exclude(id=found.subject_id)
    return others.filter(Q(external_id__in=texts) | Q(id__in=sharing.values("subject")))


def held_back(found: SubjectRequest) -> int:
    """How many items an erasure would have to keep, for the holds on other people."""
    held = found.workspace.subjects.exclude(held_at=None).values("id")
    rows = found.items.filter(included=True, owner__in=held)
    return rows.values("group").distinct().count() if found.type == RequestType.ERASURE else 0
