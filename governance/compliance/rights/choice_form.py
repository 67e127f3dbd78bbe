"""The choices on a request's page: how each is offered, and keeping what was chosen."""

from typing import NamedTuple

from django.template.defaultfilters import pluralize

from governance.compliance.models import (
    RequestType,
    SubjectRequest,
)
from governance.compliance.rights import actions, selectors
from governance.compliance.rights.actions import Choice
from governance.compliance.rights.preview import Previewed
from memory.workspaces.actors import Actor
from memory.workspaces.pages.base import PageRequest


class Control(NamedTuple):
    """How the page offers a choice, and what has been chosen."""

    #: ``tick`` is on by default, ``question`` has no default, and ``none`` offers nothing.
    kind: str
    choice: Choice


def _control(found: SubjectRequest, key: str, *, asks: bool) -> Control:
    return Control("question" if asks else "tick", _choice_of(found, key))


def identifier_control(found: SubjectRequest, use: selectors.IdentifierUse) -> Control:
    known = use.known
    if known.is_waiting and not use.is_a_question:
        return Control("none", Choice.DEFAULT)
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
    # Unlike the rest it is sent only when ticked, and it may widen a choice that was made before.
    choices |= {key: Choice.INCLUDE for key, value in given.items() if value == "all"}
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


def open_questions(actor: Actor, found: SubjectRequest) -> str:
    """What is still to decide, as in "2 identifiers and 1 item". Empty if nothing is."""
    if found.type == RequestType.RECTIFICATION:
        return ""
    counts = {
        "identifier": sum(each.is_a_question for each in selectors.identifier_uses(actor, found)),
        "item": selectors.undecided(found).values("group").distinct().count(),
    }
    return " and ".join(f"{n} {noun}{pluralize(n)}" for noun, n in counts.items() if n)
