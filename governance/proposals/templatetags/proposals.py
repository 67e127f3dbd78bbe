from collections.abc import Sequence

from django import template
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from governance.evaluation import selectors as evaluation
from governance.proposals import selectors
from governance.proposals.models import Check, Proposal, Purpose
from governance.proposals.pages.check_results import Results
from governance.proposals.selectors import queue
from governance.proposals.selectors.examined import Examiner
from governance.verifiers.registry import all_verifiers
from governance.verifiers.weakening import CHANGED_VALUES
from memory.formats.entries import Kind, Op
from memory.records.models import Record
from memory.workspaces.actors import Actor
from memory.workspaces.models import Workspace

register = template.Library()

_VERBS = {Op.ADD: "add", Op.REPLACE: "change", Op.REMOVE: "remove", Op.MOVE: "move"}
_NOUNS: dict[str, tuple[str, str]] = {
    Kind.SKILL: ("file", "s"),
    Kind.FILE: ("file", "s"),
    Kind.SETTING: ("key", "s"),
}


@register.filter
def waiting_count(actor: Actor) -> int:
    return queue.waiting_count(actor)


@register.filter
def cited_by(record: Record, actor: Actor) -> QuerySet[Proposal]:
    since = selectors.proposals(actor).filter(status_since__gte=record.created_at)
    return since.filter(current__evidence__icontains=record.id).order_by("-id")[:10]


@register.filter
def verifier_title(name: str) -> str:
    verifier = all_verifiers().get(name)
    return verifier.title if verifier else CHANGED_VALUES.get(name, name)


@register.filter
def headline(proposal: Proposal) -> str:
    """What it does, told from its changes. Its proposer's own account could mislead."""
    name = proposal.name
    fixed: dict[str, str] = {
        Purpose.CREATE: f"Create the {proposal.get_kind_display()} {name}",
        Purpose.ROLLBACK: f"Roll back {name}",
        Purpose.ATTACH: f"Share {name} with {proposal.recipient}",
        Purpose.DETACH: f"Stop serving {name} to {proposal.recipient}",
        Purpose.RETIRE: f"Retire {name}",
    }
    if proposal.purpose in fixed:
        return fixed[proposal.purpose]
    counts = {verb: n for op, verb in _VERBS.items() if (n := proposal.current.counts.get(op))}
    if proposal.current.moved_from:
        return f"Move {name}{' and change it' if counts else ''}"
    if not counts:
        return f"Change blank lines in {name}"
    stem, endings = _NOUNS.get(proposal.kind, ("entr", "y,ies"))
    noun = stem + pluralize(list(counts.values())[-1], endings)
    steps = ", ".join(f"{verb} {count:,}" for verb, count in counts.items())
    preposition = {"add": "to", "remove": "from"}.get(" ".join(counts), "in")
    return f"{steps.capitalize()} {noun} {preposition} {name}"


@register.simple_tag
def results_of(checks: Sequence[Check]) -> Results:
    return Results(checks)


@register.filter
def spaced(word: str) -> str:
    return word.replace("_", " ").capitalize()


@register.filter
def read_by(examiners: Sequence[Examiner]) -> str:
    names = ["a judge" if each is Examiner.JUDGE else each.value for each in examiners]
    if names == [Examiner.PATTERNS]:
        return "Read by patterns only"
    return f"Read by {get_text_list(list(names), 'and')}" if names else "Not read by any check"


@register.filter
def has_judge(workspace: Workspace) -> bool:
    return evaluation.judge_of(workspace) is not None
