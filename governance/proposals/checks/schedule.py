"""Deciding which checks a proposal needs, and queueing them."""

from collections.abc import Collection
from contextlib import suppress

from django.db.models import Q, QuerySet

from governance.evaluation.selectors import lacking_endpoints
from governance.proposals import revisions
from governance.proposals.checks import ci
from governance.proposals.models import (
    LACKS_SETUP,
    Check,
    CheckStatus,
    Finding,
    Proposal,
    Revision,
    Status,
)
from governance.proposals.selectors.evidence import incidents_behind
from governance.proposals.selectors.examined import Examiners
from governance.verifiers.base import Severity
from governance.verifiers.registry import all_verifiers
from memory.jobs.queue import enqueue
from memory.jobs.registry import ServiceDown
from memory.records.selectors import servable_among
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock
from memory.workspaces.policy import BrokenPolicy

#: The job that runs every verifier that is not slow.
QUICK = "quick"
NO_TEXT = "No text changes."
#: Among the figures of a check that errored because an outside service was down.
OUTAGE = "outage"
_UNDECIDED = (Status.CHECKING, Status.PENDING, Status.BLOCKED, Status.CHANGES_REQUESTED)


def needed(proposal: Proposal) -> list[str]:
    """A required verifier that is not installed is listed too, so that it errors."""
    names = list(all_verifiers())
    with suppress(BrokenPolicy):
        names += proposal.workspace.policy.required_verifiers
    return [name for name in dict.fromkeys(names) if not name.startswith(ci.PREFIX)]


def job_of(name: str) -> str:
    verifier = all_verifiers().get(name)
    return name if verifier and verifier.slow else QUICK


def context_of(proposal: Proposal, name: str) -> str:
    """What, besides the revision, this verifier's answer depends on."""
    verifier = all_verifiers().get(name)
    if verifier and verifier.reads_evidence:
        cited, incidents = proposal.current.evidence, incidents_behind(proposal)
        if cited or incidents:
            held = f", {len(incidents)} incidents" if incidents else ""
            return f"{proposal.workspace.policy_version}:{servable_among(cited).count()} live{held}"
    is_whole = verifier and verifier.whole_document
    if proposal.pull_request_id and not is_whole:
        changes = revisions.changes_of(proposal.current)
        is_whole = revisions.as_git_would_merge(proposal, changes) != changes
    document = proposal.document if is_whole else None
    return f"{proposal.workspace.policy_version}:{document.stamp if document else ''}"


def outside_context(revision: Revision) -> str:
    """Outside CI's result holds for as long as the revision's text does."""
    return revision.digest[:32]


def outdated(proposal: Proposal) -> list[str]:
    if not proposal.changes_text:
        return []
    made = proposal.current.checks.all()
    examiners = Examiners(proposal.workspace)
    contexts = {c.verifier: c.context for c in made if not examiners.awaits_new_judge(c)}
    # What was skipped for want of an endpoint would only be skipped again.
    lacking = lacking_endpoints(Actor.system(proposal.workspace))
    lacking &= {check.verifier for check in made if check.lacks_setup}
    return [
        name
        for name in needed(proposal)
        if name not in lacking and contexts.get(name) != context_of(proposal, name)
    ]


@needs_lock
def start(proposal: Proposal, only: Collection[str] | None = None) -> None:
    """Run the checks, or only these, anew. New rows mean that a late result has nowhere to land."""
    revision = proposal.current
    names = needed(proposal) if only is None else only
    standing = list(_standing_warnings(revision, names))
    if only is None:
        revision.checks.exclude(context=outside_context(revision)).delete()
        lacking = lacking_endpoints(Actor.system(proposal.workspace))
    else:
        # The merge queue moves on when a job ends, so each of these needs one.
        revision.checks.filter(verifier__in=only).delete()
        lacking = set()
    checks = Check.objects.bulk_create(
        _skipped(proposal, name) if name in lacking else Check(revision=revision, verifier=name)
        for name in names
    )
    successors = {check.verifier: check for check in checks}
    for warning in standing:
        warning.pk, warning.found_by = None, successors[warning.found_by.verifier]
    Finding.objects.bulk_create(standing)
    for job in dict.fromkeys(job_of(name) for name in names if name not in lacking):
        enqueue(
            "proposals.check",
            proposal.id,
            job,
            workspace=proposal.workspace_id,
            agent=proposal.agent_id,
        )


def unanswered() -> QuerySet[Check]:
    """One that met an outage stays errored while it is tried again, so it holds up no decision."""
    return Check.objects.filter(Q(status=CheckStatus.PENDING) | _met_an_outage(*_UNDECIDED))


def to_try_again(proposal_id: str, job: str) -> QuerySet[Check]:
    """An approved proposal may yet be sent back."""
    current = Proposal.objects.filter(id=proposal_id).values("current")
    its_own = [name for name in all_verifiers() if job_of(name) == job]
    found = Check.objects.filter(revision__in=current, verifier__in=its_own)
    return found.filter(_met_an_outage(*_UNDECIDED, Status.APPROVED))


def service_down(name: str, why: str) -> ServiceDown:
    """Asking a judge or a runner again can cost money, so they are given longer to recover."""
    is_paid = all_verifiers()[name].without_endpoint
    return ServiceDown(why, longest_pause=900) if is_paid else ServiceDown(why)


def _met_an_outage(*statuses: Status) -> Q:
    return Q(
        status=CheckStatus.ERRORED, figures__has_key=OUTAGE, revision__proposal__status__in=statuses
    )


def are_running(proposal: Proposal) -> bool:
    return proposal.current.checks.filter(status=CheckStatus.PENDING).exists()


def _standing_warnings(revision: Revision, names: Collection[str]) -> QuerySet[Finding]:
    """What an endpoint has warned of holds until it answers again, which it may never do."""
    asking = [name for name, each in all_verifiers().items() if each.without_endpoint]
    return Finding.objects.select_related("found_by").filter(
        found_by__revision=revision,
        found_by__verifier__in=set(asking).intersection(names),
        severity=Severity.WARN,
    )


def _skipped(proposal: Proposal, name: str) -> Check:
    """It has no context, so it is outdated as soon as there is an endpoint."""
    check = Check(revision=proposal.current, verifier=name, status=CheckStatus.SKIPPED)
    if proposal.changes_text:
        check.detail, check.figures = all_verifiers()[name].without_endpoint, LACKS_SETUP
    else:
        check.detail = NO_TEXT
    return check
