"""The choices on a request's page: how each is offered, and keeping what was chosen."""

from typing import NamedTuple

from governance.compliance.models import (
    RequestType,
    SubjectRequest,
    Why,
)
from governance.compliance.rights import actions, selectors
from governance.compliance.rights.actions import Choice
from governance.compliance.rights.identifiers import Identifiers, Known
from governance.compliance.rights.preview import Previewed
from memory.workspaces.pages.base import PageRequest


class Control(NamedTuple):
    """How the page offers a choice, and what has been chosen."""

    #: ``tick`` is on by default, ``question`` has no default, and ``none`` offers nothing.
    kind: str
    choice: Choice


def _control(found: SubjectRequest, key: str, *, asks: bool) -> Control:
    return Control("question" if asks else "tick", _choice_of(found, key))


def identifier_control(found: SubjectRequest, known: Known) -> Control:
    return _control(found, known.id, asks=known.needs_accepting or known.id in found.accepted)


def item_control(found: SubjectRequest, each: Previewed) -> Control:
    """What only a declined or waiting identifier matches comes with that identifier."""
    key = each.item.group
    is_chosen = _choice_of(found, key) is not Choice.DEFAULT
    if not (found.offers_choice_of(each.item) and (each.included or each.undecided or is_chosen)):
        return Control("none", Choice.DEFAULT)
    return _control(
        found, key, asks=key in found.accepted or bool(each.undecided and not each.included)
    )


def _choice_of(found: SubjectRequest, key: str) -> Choice:
    if key in found.excluded:
        return Choice.EXCLUDE
    return Choice.INCLUDE if key in found.accepted else Choice.DEFAULT


def keep_choices(request: PageRequest, found: SubjectRequest) -> SubjectRequest:
    """Only the choices that changed, as the rest may name what has gone since it was shown."""
    form = request.POST
    given = {n.removeprefix("choice-"): form.get(n, "") for n in form if n.startswith("choice-")}
    choices = {
        k: Choice(v) for k, v in given.items() if v in [*Choice] and v != _choice_of(found, k)
    }
    typed = {
        n.removeprefix("correct-"): form.get(n, "").replace("\r\n", "\n")
        for n in form
        if n.startswith("correct-")
    }
    corrections = {
        key: text for key, text in typed.items() if text != found.corrections.get(key, "")
    }
    actions.search_for_unknown(request.actor, found.id, [*choices, *corrections])
    return actions.choose(request.actor, found.id, choices, corrections)


def open_questions(found: SubjectRequest) -> int:
    """An identifier that matches only their own data changes nothing, so it is not asked about."""
    if found.type == RequestType.RECTIFICATION:
        return 0
    elsewhere = selectors.matches_by_identifier(found.items.exclude(why=Why.TAGGED))
    waiting = sum(
        each.is_waiting and each.id in elsewhere for each in Identifiers(found).known.values()
    )
    return waiting + selectors.undecided(found).values("group").distinct().count()
