"""The live rules nearest to each added or changed one, so that a person sees what it undercuts."""

from collections.abc import Sequence
from typing import NamedTuple

from governance.proposals.checks.candidates import agents_of, documents_beside
from governance.proposals.models import Proposal
from memory import embedder
from memory.documents import selectors as documents
from memory.documents.snapshots import snapshot
from memory.formats.entries import Edit, Kind, Op
from memory.text.nearest import nearness
from memory.workspaces.actors import Actor

SHOWN = 3
#: A locked rule goes before nearer ones if it has this share of the nearest's score.
LOCKED_SHARE = 0.5
#: They leave room for one other.
MOST_LOCKED = 2
MOST_CHANGES = 50


class LiveRule(NamedTuple):
    id: str
    body: str
    document: str
    is_locked: bool


class Nearest(NamedTuple):
    rules: list[LiveRule]
    is_by_meaning: bool


def nearest_rules(actor: Actor, proposal: Proposal, edits: Sequence[Edit]) -> dict[str, Nearest]:
    """By the id of the changed entry."""
    written = [each.new for each in edits if each.new and each.op in (Op.ADD, Op.REPLACE)]
    written = [each for each in written if not _is_heading(each.body)][:MOST_CHANGES]
    if not (written and proposal.is_open and Kind(proposal.kind).is_markdown):
        return {}
    rules = _live_rules(actor, proposal)
    scores, is_by_meaning = nearness(
        [each.body for each in written], [each.body for each in rules], embedder.current(wait=False)
    )
    found = {}
    for entry, row in zip(written, scores, strict=True):
        order = [
            at for at in (-row).argsort(kind="stable") if row[at] > 0 and rules[at].id != entry.id
        ]
        related = [rules[at] for at in order]
        close = [rules[at] for at in order if row[at] >= LOCKED_SHARE * row[order[0]]]
        locked = [each for each in close if each.is_locked][:MOST_LOCKED]
        shown = [*locked, *(each for each in related if each not in locked)][:SHOWN]
        found[entry.id] = Nearest(sorted(shown, key=lambda e: not e.is_locked), is_by_meaning)
    return found if rules else {}


def _live_rules(actor: Actor, proposal: Proposal) -> list[LiveRule]:
    """Locked ones first, as those are embedded however many rules there are."""
    beside = documents_beside(proposal, agents_of(proposal)).exclude(kind=Kind.SKILL)
    visible = beside.filter(id__in=documents.documents(actor).values("id"))
    rules = [
        LiveRule(entry.id, entry.body, document.name, entry.id in live.locked)
        for document in filter(None, [proposal.document, *visible])
        for live in [snapshot(document)]
        for entry in live.servable
        if not _is_heading(entry.body)
    ]
    return sorted(rules, key=lambda each: not each.is_locked)


def _is_heading(body: str) -> bool:
    return body.startswith("#") and "\n" not in body.strip()
