"""The default branch has moved: applying what it now holds, and putting the rest up for review."""

import glob
from collections.abc import Sequence
from fnmatch import fnmatchcase

from governance.compliance.rights.redact import MARK
from governance.proposals import events
from governance.proposals.gate import lifecycle, merge_queue
from governance.proposals.models import OPEN, Proposal, PullRequest, Status
from governance.repositories import history
from governance.repositories.actions.propose import (
    Result,
    Sent,
    Target,
    drop,
    keep_up,
    name_authors,
    noting_refusal,
)
from governance.repositories.actions.review import Branch, note_commit
from governance.repositories.contents import Contents
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Agent

_RATIONALE = "This is on the default branch, and nobody has approved it."


def merged(actor: Actor, agent: Agent, branch: Branch, changes: Sequence[Sent]) -> list[Result]:
    """``changes`` is every way in which the default branch differs from the live documents."""
    with locked(actor.workspace):
        default = note_commit(actor, agent, branch, key="")
        results, authors = [Result(each.path) for each in changes], branch.members(actor)
        for sent, result in zip(changes, results, strict=True):
            with noting_refusal(result):
                _settle(actor, default, sent, authors, result)
        held = [each.id for result in results for each in result.proposals]
        ours = actor.workspace.proposals.filter(pull_request__agent=agent, status__in=OPEN)
        for proposal in ours.filter(awaits_merge=False).exclude(id__in=held):
            if proposal.pull_request_id == default.id:
                drop(actor, proposal, "The default branch no longer holds this.")
            else:
                _set_merged(actor, proposal, is_merged=False)
    return results


def _settle(
    actor: Actor, default: PullRequest, sent: Sent, authors: set[str], result: Result
) -> None:
    target = Target.of(actor, default.agent, sent)
    document, holds = target.document, target.holding(sent)
    branches = actor.workspace.proposals.filter(pull_request__agent=default.agent, status__in=OPEN)
    branches = branches.exclude(pull_request=default).exclude(status=Status.CONFLICTED)
    # Of two that make the same change, the approved one counts.
    open_ = sorted(
        target.proposals_among(branches).select_related("current", "document").order_by("id"),
        key=lambda each: (each.awaits_merge, each.status != Status.AWAITING_MERGE),
    )
    starts = iter([target.live])
    if document:
        starts = history.approved_states(default.agent, document, target.live.path)
    found = history.explain(holds, starts, open_)

    for proposal in found.proposals:
        _set_merged(actor, proposal, is_merged=True)
        proposal.refresh_from_db()
        result.proposals.append(proposal)
    if all(each.status in (Status.APPROVED, Status.APPLIED) for each in found.proposals):
        _drop_spare(actor, found.result, [each for each in open_ if each not in found.proposals])
    if document and holds.files and history.is_barred(document, found.start):
        result.message, result.ok = "still has text that was revoked or restricted. Pull it.", False
    elif document and found.start.version != document.version and not found.distance:
        result.message = (
            f"is approved, but lacks changes up to version {document.version}. Pull it."
        )
    if found.distance:
        # Whatever has just been applied is part of what the rest is measured from.
        _put_up_the_rest(actor, default, sent, found.result.contents, holds, authors, result)


def _put_up_the_rest(
    actor: Actor,
    default: PullRequest,
    sent: Sent,
    explained: Contents,
    holds: Contents,
    authors: set[str],
    result: Result,
) -> None:
    if made := next((each.document_id for each in result.proposals if each.document_id), None):
        sent = Sent(path=sent.path, kind=sent.kind, document=made, files=sent.files)
    target = Target.of(actor, default.agent, sent)
    live = target.live.contents
    if _has_redacted_words(live, holds):
        result.message, result.ok = "still has words that were redacted or erased. Pull it.", False
        return
    wanted = live.with_edits(explained, holds) if live.files and holds.files else holds
    if wanted.lines != live.lines:
        proposal = keep_up(actor, target, wanted, _RATIONALE, default)
        name_authors(actor, proposal, authors)
        result.proposals.append(proposal)
        result.message, result.ok = "is on the default branch without approval", False


def _set_merged(actor: Actor, proposal: Proposal, *, is_merged: bool) -> None:
    if proposal.awaits_merge != is_merged:
        return
    # Applying the one before it may have changed it.
    proposal.refresh_from_db()
    proposal.awaits_merge = not is_merged
    proposal.save(update_fields=["awaits_merge"])
    events.record(events.MERGED if is_merged else events.UNMERGED, actor, proposal)
    if is_merged and proposal.status == Status.AWAITING_MERGE:
        lifecycle.move(Actor.system(actor.workspace, actor.correlation), proposal, Status.APPROVED)
        merge_queue.advance(actor, proposal)


def _drop_spare(actor: Actor, state: history.State, others: Sequence[Proposal]) -> None:
    """An approval of what is there already could be spent later, on a push that nobody reviewed."""
    for proposal in others:
        result = state.after(proposal)
        if result and result.contents.lines == state.contents.lines and proposal.pull_request:
            branch = PullRequest.objects.get(id=proposal.pull_request.id)
            branch.wanted = [each for each in branch.wanted if each != proposal.id]
            branch.save(update_fields=["wanted"])
            proposal.refresh_from_db()
            drop(actor, proposal, "Another branch has made this very change.")


def _has_redacted_words(live: Contents, holds: Contents) -> bool:
    """Proposing them would store again what compliance took out."""
    gone = (line for line in set(live.lines) - set(holds.lines) if MARK in line)
    patterns = ["*".join(map(glob.escape, line.split(MARK))) for line in gone]
    new = set(holds.lines) - set(live.lines)
    return any(fnmatchcase(line, pattern) for pattern in patterns for line in new)
