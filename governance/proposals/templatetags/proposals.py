from collections.abc import Sequence

from django import template
from django.db.models import QuerySet
from django.utils.safestring import SafeString
from django.utils.text import get_text_list

from governance.evaluation import selectors as evaluation
from governance.proposals import selectors
from governance.proposals.models import Check, Proposal
from governance.proposals.pages import titles
from governance.proposals.pages.check_results import Results
from governance.proposals.selectors import queue
from governance.proposals.selectors.examined import Examiner
from governance.verifiers.registry import all_verifiers
from governance.verifiers.weakening import CHANGED_VALUES
from memory.records.models import Record
from memory.workspaces.actors import Actor
from memory.workspaces.models import Workspace

register = template.Library()

register.filter(titles.headline)
register.simple_tag(titles.titles_of)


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
def quoting_title(proposal: Proposal) -> SafeString:
    """It takes a query, so lists use ``titles_of``."""
    return titles.titles_of([proposal])[proposal.id]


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
