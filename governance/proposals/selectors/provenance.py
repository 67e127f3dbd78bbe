"""Where each version and entry came from: who proposed it, who approved it, and why."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from governance.proposals import selectors
from governance.proposals.models import Decision, Proposal, Revision, StoredChange, Verdict
from memory.documents import selectors as documents
from memory.documents.models import Document, Entry, EntryRevision, Version
from memory.documents.snapshots import in_batches
from memory.formats.entries import EntryData, Op
from memory.workspaces.actors import Actor
from memory.workspaces.selectors import actor_names


@dataclass(frozen=True)
class Authorship:
    """Who wrote which part of a proposal, by their ids."""

    proposer: str
    #: Who first gave the rationale that it now has.
    reasoner: str
    #: The others who changed what it does.
    editors: Sequence[str]
    #: By entry revision. Empty if it has never been revised.
    writers: Mapping[str, str]

    def writer_of(self, entry_revision: str) -> str:
        return self.writers.get(entry_revision, self.proposer)


def authorships(proposals: Iterable[Proposal]) -> dict[str, Authorship]:
    """Words keep their id through revisions, so their writer is the first to have proposed it."""
    proposals = list(proposals)
    revisions: dict[str, list[Revision]] = defaultdict(list)
    changes: dict[str, set[tuple[str, str, str]]] = defaultdict(set)
    for ids in in_batches([each.id for each in proposals if each.current.number > 1]):
        written = Revision.objects.filter(proposal__in=ids, is_reissue=False)
        for revision in written.order_by("number"):
            revisions[revision.proposal_id].append(revision)
        stored = StoredChange.objects.filter(revision__in=written).exclude(op=Op.RESPACE)
        for key, op, entry, text in stored.values_list("revision", "op", "entry", "entry_revision"):
            changes[key].add((op, entry, text))

    def of(proposal: Proposal) -> Authorship:
        writers: dict[str, str] = {}
        editors: dict[str, None] = {}
        earlier = None
        for revision in revisions[proposal.id]:
            for *_, text in changes[revision.id]:
                writers.setdefault(text, revision.author)
            # Reopening makes a revision too, and changes nothing.
            if changes[revision.id] != earlier and revision.author != proposal.proposer:
                editors[revision.author] = None
            earlier = changes[revision.id]
        rationale = proposal.current.rationale
        reasoners = (each.author for each in revisions[proposal.id] if each.rationale == rationale)
        return Authorship(
            proposal.proposer, next(reasoners, proposal.proposer), [*editors], writers
        )

    return {each.id: of(each) for each in proposals}


@dataclass(frozen=True)
class Origin:
    """A version came from a proposal, or else from the revocation of an entry."""

    version: Version
    author: str
    proposal: Proposal | None
    #: Each approver's name and reason.
    approvals: Sequence[tuple[str, str]]
    revoked: Entry | None
    #: The names of those who edited the proposal, and of whoever gave its rationale.
    editors: Sequence[str] = ()
    reasoner: str = ""
    #: For each entry revision that someone other than the proposer wrote, their name.
    rewritten: Mapping[str, str] = field(default_factory=dict)
    #: That name, where this is the origin of one entry revision.
    writer: str = ""

    def of_entry(self, entry_revision: str) -> "Origin":
        return replace(self, writer=self.rewritten.get(entry_revision, ""))

    @property
    def evidence(self) -> Sequence[str]:
        return self.proposal.current.evidence if self.proposal else ()

    @property
    def approvers(self) -> str:
        return ", ".join(name for name, _ in self.approvals)


def origins_of_versions(actor: Actor, versions: Iterable[Version]) -> list[Origin]:
    versions = list(versions)
    sources = [version.source for version in versions]
    proposals = selectors.proposals(actor).in_bulk(sources)
    revoked = Entry.objects.in_bulk(sources)
    approvals: dict[str, list[Decision]] = {}
    for each in Decision.objects.filter(
        proposal__in=proposals, verdict=Verdict.APPROVE, ended_at=None
    ):
        approvals.setdefault(each.proposal_id, []).append(each)
    authors = {
        version.id: proposals[version.source].proposer
        if version.source in proposals
        else version.author
        for version in versions
    }
    reviewers = [each.reviewer for given in approvals.values() for each in given]
    written = authorships(proposals.values())
    others = [who for each in written.values() for who in (each.reasoner, *each.editors)]
    names = actor_names(actor, [*authors.values(), *reviewers, *others])

    def origin_of(version: Version) -> Origin:
        origin = Origin(
            version,
            names[authors[version.id]],
            proposals.get(version.source),
            [(names[each.reviewer], each.reason) for each in approvals.get(version.source, ())],
            revoked.get(version.source),
        )
        if (by := written.get(version.source)) is None:
            return origin
        return replace(
            origin,
            editors=[names[each] for each in by.editors],
            reasoner=names[by.reasoner],
            rewritten={text: names[who] for text, who in by.writers.items() if who in by.editors},
        )

    return [*map(origin_of, versions)]


def origins_of_entries(
    actor: Actor, document: Document, entries: Iterable[EntryData]
) -> dict[str, Origin]:
    """For each entry revision's id, the version that brought it in."""
    version_of = {
        revision: version
        for ids in in_batches([entry.revision for entry in entries])
        for revision, version in EntryRevision.objects.filter(id__in=ids).values_list(
            "id", "version"
        )
    }
    versions = documents.versions(actor, document, with_candidates=True)
    versions = versions.filter(id__in=set(version_of.values()))
    origins = {origin.version.id: origin for origin in origins_of_versions(actor, versions)}
    return {each: origins[version].of_entry(each) for each, version in version_of.items()}
