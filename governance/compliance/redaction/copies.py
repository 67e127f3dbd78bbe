"""Where else redacted words stand: in what the text came from, and in what came of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Model, Q, QuerySet

from audit.registry import DECLARATIONS
from governance.compliance.rights import item_groups, scan
from governance.compliance.rights.redact import subject_of
from governance.proposals.models import Comment, Decision, Revision, StoredChange, Waiver
from memory.documents.models import EntryRevision
from memory.documents.snapshots import in_batches
from memory.records.models import Derivation, Record
from memory.runs.models import Run
from memory.text import sentences
from memory.text.mentions.finder import Mentions
from memory.workspaces.actors import Actor

_EXCERPT_CHARACTERS = 200


@dataclass
class Copy:
    """One record, run, entry or proposal, with all its rows that hold the words."""

    id: str
    noun: str
    excerpt: str
    is_held: bool
    #: For each way in which it writes them, the rows that do.
    rows: dict[str, list[tuple[type[Model], Any]]] = field(default_factory=dict)


def find_copies(
    actor: Actor, row: Model, words: str, besides: set[tuple[type[Model], Any]]
) -> list[Copy]:
    """``besides`` has the rows that redacting this one changes anyway."""
    mentions = Mentions({"": words})
    found: dict[str, Copy] = {}
    held = set(actor.workspace.subjects.exclude(held_at=None).values_list("id", flat=True))
    for related in _related(actor, row):
        declaration = DECLARATIONS[related.model]
        for each in scan.candidates(declaration, related, mentions.prefilter):
            if (related.model, each.pk) in besides:
                continue
            group = each.part_of or each.key
            for text, span in each.mentions_of(mentions):
                noun = item_groups.group_noun(group, related.model._meta.label)
                excerpt = sentences.around(text, [span])[0][:_EXCERPT_CHARACTERS]
                copy = found.setdefault(group, Copy(group, noun, excerpt, each.subject in held))
                rows = copy.rows.setdefault(text[span.start : span.end], [])
                if (related.model, each.pk) not in rows:
                    rows.append((related.model, each.pk))
    return list(found.values())


def _related(actor: Actor, row: Model) -> Iterator[QuerySet[Any]]:
    proposals = _proposals_behind(row)
    if isinstance(row, Record):
        records = _with_lineage({row.id})
    else:
        cited = Revision.objects.filter(proposal__in=proposals).values_list("evidence", flat=True)
        records = _with_lineage({key for evidence in cited for key in evidence})
    subjects = {subject_of(row)}
    for some in in_batches(sorted(records)):
        subjects.update(Record.objects.filter(id__in=some).values_list("scope__subject", flat=True))
        yield Record.objects.filter(id__in=some)
    for subject in filter(None, subjects):
        yield (theirs := Record.objects.filter(scope__subject=subject))
        yield Run.objects.filter(subject=subject)
        records.update(theirs.values_list("id", flat=True))

    revisions = Revision.objects.filter(proposal__workspace=actor.workspace)
    for page in scan.in_pages(
        revisions.exclude(evidence=[]).values_list("id", "proposal", "evidence")
    ):
        proposals |= {
            proposal for _, proposal, evidence in page if not records.isdisjoint(evidence)
        }
    about = Q(id__in=proposals) | Q(subject__in=subjects - {None})
    ids = actor.workspace.proposals.filter(about).values("id")
    for model in (Revision, Comment, Decision, Waiver):
        yield model.objects.filter(proposal__in=ids)
    yield (changes := StoredChange.objects.filter(revision__proposal__in=ids))
    yield EntryRevision.objects.filter(entry__in=changes.values("entry"))


def _proposals_behind(row: Model) -> set[str]:
    match row:
        case Revision() | Comment():
            return {row.proposal_id}
        case EntryRevision() | StoredChange():
            changes = StoredChange.objects.filter(
                entry=row.entry_id if isinstance(row, EntryRevision) else row.entry
            )
            return set(changes.values_list("revision__proposal", flat=True))
    return set()


def _with_lineage(record_ids: set[str]) -> set[str]:
    """And all that they derive from, or that derives from them, at any depth."""
    found, new = set(record_ids), record_ids
    while new:
        links = (
            link
            for some in in_batches(sorted(new))
            for link in Derivation.objects.filter(
                Q(origin__in=some) | Q(record__in=some)
            ).values_list("origin", "record")
        )
        new = {key for link in links for key in link} - found
        found |= new
    return found
