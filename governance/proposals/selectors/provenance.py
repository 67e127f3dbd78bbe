"""Where each version and entry came from: who proposed it, who approved it, and why."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from governance.proposals import selectors
from governance.proposals.models import Decision, Proposal, Verdict
from memory.documents import selectors as documents
from memory.documents.models import Document, Entry, EntryRevision, Version
from memory.documents.snapshots import in_batches
from memory.formats.entries import EntryData
from memory.workspaces.actors import Actor
from memory.workspaces.selectors import actor_names


@dataclass(frozen=True)
class Origin:
    """A version came from a proposal, or else from the revocation of an entry."""

    version: Version
    author: str
    proposal: Proposal | None
    #: Each approver's name and reason.
    approvals: Sequence[tuple[str, str]]
    revoked: Entry | None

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
    names = actor_names(actor, [*authors.values(), *reviewers])
    return [
        Origin(
            version,
            names[authors[version.id]],
            proposals.get(version.source),
            [(names[each.reviewer], each.reason) for each in approvals.get(version.source, ())],
            revoked.get(version.source),
        )
        for version in versions
    ]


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
    return {revision: origins[version] for revision, version in version_of.items()}
