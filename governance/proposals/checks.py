"""Deciding which checks a proposal needs, and queueing them. Callers hold the workspace's lock."""

from collections.abc import Collection
from contextlib import suppress

from governance.proposals.models import Check, CheckStatus, Proposal
from governance.verifiers.registry import all_verifiers
from memory.jobs.queue import enqueue
from memory.records.selectors import servable_among
from memory.workspaces.policy import BrokenPolicy

#: The job that runs every verifier that is not slow.
QUICK = "quick"


def needed(proposal: Proposal) -> list[str]:
    """A required verifier that is not installed is listed too, so that it errors."""
    names = list(all_verifiers())
    with suppress(BrokenPolicy):
        names += proposal.workspace.policy.required_verifiers
    return list(dict.fromkeys(names))


def job_of(name: str) -> str:
    verifier = all_verifiers().get(name)
    return name if verifier and verifier.slow else QUICK


def context_of(proposal: Proposal, name: str) -> str:
    """What, besides the revision, this verifier's answer depends on."""
    verifier = all_verifiers().get(name)
    if verifier and verifier.reads_evidence and (cited := proposal.current.evidence):
        return f"{proposal.workspace.policy_version}:{servable_among(cited).count()} live"
    document = proposal.document if verifier and verifier.whole_document else None
    return f"{proposal.workspace.policy_version}:{document.stamp if document else ''}"


def outdated(proposal: Proposal) -> list[str]:
    if not proposal.changes_text:
        return []
    contexts = {check.verifier: check.context for check in proposal.current.checks.all()}
    return [name for name in needed(proposal) if contexts.get(name) != context_of(proposal, name)]


def start(proposal: Proposal, only: Collection[str] | None = None) -> None:
    """Run the checks, or only these, anew. New rows mean that a late result has nowhere to land."""
    revision = proposal.current
    names = needed(proposal) if only is None else only
    replaced = revision.checks.all() if only is None else revision.checks.filter(verifier__in=only)
    replaced.delete()
    Check.objects.bulk_create(Check(revision=revision, verifier=name) for name in names)
    for job in dict.fromkeys(map(job_of, names)):
        enqueue("proposals.check", proposal.id, job, workspace=proposal.workspace_id)


def are_running(proposal: Proposal) -> bool:
    return proposal.current.checks.filter(status=CheckStatus.PENDING).exists()
