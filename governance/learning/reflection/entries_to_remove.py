"""Entries that a rulebook would be better without. Finding them needs no model."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from governance.drift import permissions
from governance.drift.credit import Credit, credit_of_entries
from governance.drift.statistics.credit import Verdict
from governance.learning.reflection import selectors
from governance.learning.reflection.models import Origin
from governance.proposals.models import Status, StoredChange
from governance.verifiers.duplicate import repeats_among
from governance.verifiers.rules.parse import read
from governance.verifiers.weakening.stakes import matters
from memory import embedder
from memory.documents import selectors as documents
from memory.documents.models import Document, EntryRevision
from memory.documents.snapshots import snapshot
from memory.formats.entries import EntryData, Kind, Op
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent

#: An entry is unused only if its runs reported this many uses of the entries beside it.
FEWEST_REPORTS = 20
FEWEST_RUNS = 50
#: Each two entries of a section are compared, so a longer one is taken in parts.
SECTION_ENTRIES = 200
_MOST_CHARACTERS = 2_000
#: A heading, or a line that introduces a list. What follows has its meaning from it.
_OPENS_SECTION = re.compile(r"\A\s*#|:\W*\Z|\n(?:=+|-+)\s*\Z")
_NOT_A_RULE = re.compile(r"\A\s*(?:```|~~~|<|\||---|@|\[.*\]:|\d+[.)]\s)|<!--|```")


class Removal(NamedTuple):
    origin: Origin
    document: Document
    entry: EntryData
    why: str
    #: The entry that makes this one needless.
    kept: str = ""


def removals(system: Actor, agent: Agent) -> Iterator[Removal]:
    """None for a rulebook whose last ones still wait, or two could remove both of a pair."""
    waiting = selectors.open_drafts(system).exclude(origin=Origin.MODEL)
    rulebooks = documents.documents(system).filter(agents=agent, kind=Kind.RULEBOOK)
    for document in rulebooks.exclude(proposals__drafted__in=waiting).order_by("id"):
        live = snapshot(document)
        refused = StoredChange.objects.filter(
            op=Op.REMOVE,
            revision__proposal__document=document,
            revision__proposal__status=Status.REJECTED,
        )
        wanted = set(refused.values_list("base", flat=True))
        spared = {*live.locked, *(each.id for each in live.entries if each.revision in wanted)}
        sections = _sections(live.servable)
        removed: set[str] = set()
        for each in (*_by_credit(system, document, sections), *_repeats(document, sections)):
            if each.entry.id not in spared | removed and each.kept not in removed:
                removed.add(each.entry.id)
                spared.add(each.kept)
                yield each


def _sections(entries: Sequence[EntryData]) -> list[list[EntryData]]:
    sections: list[list[EntryData]] = [[]]
    for entry in entries:
        if _OPENS_SECTION.search(entry.body):
            sections.append([])
        elif len(entry.body) <= _MOST_CHARACTERS and not _NOT_A_RULE.search(entry.body):
            if len(sections[-1]) == SECTION_ENTRIES:
                sections.append([])
            sections[-1].append(entry)
    return sections


def _repeats(document: Document, sections: list[list[EntryData]]) -> Iterator[Removal]:
    locked, model = snapshot(document).locked, embedder.current(wait=False)
    for section in sections:
        for pair in repeats_among([entry.body for entry in section], model):
            kept, dropped = sorted(
                (section[place] for place in pair),
                key=lambda entry: (entry.id not in locked, -len(entry.body)),
            )
            why = f"It says much the same as this entry, which stays:\n\n{kept.body}"
            yield Removal(Origin.DUPLICATE, document, dropped, why, kept.id)


def _by_credit(
    system: Actor, document: Document, sections: list[list[EntryData]]
) -> Iterator[Removal]:
    rules = {entry.id: entry for section in sections for entry in section}
    credits = credit_of_entries(system, document)
    days = permissions.rules_of(system).stale_days
    unused = _unused(document, credits, days)
    for credit in credits:
        if (entry := rules.get(credit.id)) is None:
            continue
        # A ban is meant to cost reward, and does its work without being cited.
        if credit.verdict is Verdict.HARMFUL and not read(entry.body).is_ban:
            found = credit.estimate
            why = (
                f"Reward changed by {found.effect:+.2f} ({found.low:+.2f} to {found.high:+.2f}) in "
                f"the {credit.runs} runs that had it. That is an association, not an experiment."
            )
            yield Removal(Origin.HARMFUL, document, entry, why)
        elif credit.revision in unused and not _is_safeguard(entry.body):
            why = (
                f"It is over {days} days old, and none of the {credit.served} scored runs that "
                "had it reported using it, though they did report other entries."
            )
            yield Removal(Origin.UNUSED, document, entry, why)


def _unused(document: Document, credits: Sequence[Credit], days: int) -> set[str]:
    """Another agent that shares the rulebook may rely on an entry, and never say so."""
    idle = [each for each in credits if each.served >= FEWEST_RUNS and not each.used]
    if not idle or document.agents.count() > 1:
        return set()
    # Uses of an entry that is no older fell within the runs that were served the idle one.
    unused = {
        each.revision
        for each in idle
        if each.verdict is not Verdict.HELPFUL
        and sum(other.used for other in credits if other.served <= each.served) >= FEWEST_REPORTS
    }
    old = EntryRevision.objects.filter(
        entry__document=document, version__created_at__lt=timezone.now() - timedelta(days=days)
    )
    return unused.intersection(old.values_list("id", flat=True))


def _is_safeguard(text: str) -> bool:
    rule = read(text)
    return bool(rule.negations) or matters(rule)
