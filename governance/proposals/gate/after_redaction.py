"""What the gate does when erasure or redaction has changed words under it."""

from audit.digests import new_key
from governance.proposals import drafts, events, revisions, selectors
from governance.proposals.checks import schedule
from governance.proposals.gate import lifecycle, merge_queue
from governance.proposals.models import Finding, Judgement, Revision, Status
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock


@needs_lock
def digest_again(actor: Actor, revision_id: str) -> None:
    """Its text was redacted, so approvals, checks and spans lapse."""
    revision = Revision.objects.filter(id=revision_id).first()
    if revision is None:
        return
    changes, before = revisions.changes_of(revision), revision.digest
    revision.digest_key = new_key()
    revision.digest = revisions.digest_of(revision, changes)
    revision.save(update_fields=["digest_key", "digest"])
    Finding.objects.filter(found_by__revision=revision).update(start=None, end=None)
    # A judge may have said the same in other words.
    Judgement.objects.filter(proposal=revision.proposal_id).delete()

    system = Actor.system(actor.workspace, actor.correlation)
    proposal = selectors.proposal(system, revision.proposal_id)
    events.record(events.REDACTED, actor, proposal, before=before, after=revision.digest)
    if proposal.current_id != revision.id:
        return
    proposal.fingerprint = drafts.fingerprint(proposal, changes)
    proposal.save(update_fields=["fingerprint"])
    check_again(actor, revision)


@needs_lock
def check_again(actor: Actor, revision: Revision) -> bool:
    """Its text or its evidence has changed under its reviewers. Is it still before them?"""
    system = Actor.system(actor.workspace, actor.correlation)
    proposal = selectors.proposal(system, revision.proposal_id)
    if proposal.current_id != revision.id or not proposal.is_open:
        return False
    if proposal.status != Status.CONFLICTED:
        lifecycle.void_approvals(proposal)
        lifecycle.move(system, proposal, Status.CHECKING)
        schedule.start(proposal)
        merge_queue.advance(system, proposal)
    return True
