"""A revision's changes: storing them, reading them back, and merging them into a version."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from audit.digests import keyed_digest, new_key
from governance.proposals.models import Proposal, Purpose, Revision, StoredChange
from memory.documents import selectors as documents
from memory.documents.digests import entry_digest
from memory.documents.revocations import Revocations, line_of
from memory.documents.snapshots import Snapshot, snapshot
from memory.errors import Conflict
from memory.formats.entries import Change, EntryData, Kind, Merged, Op
from memory.formats.merge import merge
from memory.formats.three_way import rebased
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock


@needs_lock
def store(proposal: Proposal, revision: Revision, changes: Sequence[Change]) -> None:
    """Save a new revision along with its changes, and make it the proposal's current one."""
    proposal.current = revision
    revision.counts = Counter(change.op.value for change in changes)
    revision.digest_key = new_key()
    revision.digest = digest_of(revision, changes)
    revision.save(force_insert=True)
    StoredChange.objects.bulk_create(
        _row(revision, position, change) for position, change in enumerate(changes)
    )


def changes_of(revision: Revision) -> list[Change]:
    return [_change(row) for row in revision.changes.all()]


def digest_of(revision: Revision, changes: Sequence[Change]) -> str:
    """What a decision commits to: everything that applying the revision would write."""
    parts = [revision.path, revision.encoding]
    if revision.trial:
        parts.append(json.dumps(revision.trial, sort_keys=True))
    for change in changes:
        value = change.value or EntryData("", "", "")
        parts += [change.op, change.entry, change.base, change.anchor, value.before, value.after]
        parts.append(entry_digest(revision.digest_key, value))
    return keyed_digest(revision.digest_key, *parts)


def keeping_ids(changes: Sequence[Change], earlier: Sequence[Change]) -> list[Change]:
    """Give text that an earlier revision also proposed the same ids, so that its waivers last."""

    def identity(change: Change, value: EntryData) -> tuple[object, ...]:
        target = change.entry if change.op is Op.REPLACE else ""
        return target, value.path, value.body, value.blob, value.encoding, value.executable

    def writes(change: Change) -> bool:
        return change.op in (Op.ADD, Op.REPLACE)

    known = {
        identity(each, each.value): each.value for each in earlier if each.value and writes(each)
    }
    renamed: dict[str, str] = {}
    kept = []
    for change in changes:
        value = change.value
        if value and writes(change) and (old := known.pop(identity(change, value), None)):
            renamed[change.entry] = old.id
            value = replace(value, id=old.id, revision=old.revision)
        kept.append(replace(change, value=value))
    return [
        replace(
            change,
            entry=renamed.get(change.entry, change.entry),
            anchor=renamed.get(change.anchor, change.anchor),
        )
        for change in kept
    ]


def merged_into_live(proposal: Proposal, changes: Sequence[Change]) -> Merged:
    """What the document would be if the proposal applied now. A refusal says why it cannot."""
    _refuse_if_overtaken(proposal)
    live = snapshot(proposal.document)
    if any(change.op is Op.ADD and change.entry in live.revoked for change in changes):
        raise Conflict("It would bring back an entry that has since been revoked.")
    if proposal.purpose == Purpose.ROLLBACK and live.revoked:
        _refuse_if_barred(proposal, live, changes)
    return merge(Kind(proposal.kind), live.entries, as_git_would_merge(proposal, changes))


def as_git_would_merge(proposal: Proposal, changes: Sequence[Change]) -> Sequence[Change]:
    """Two branches may make the same change, or edit different lines of one entry."""
    document = proposal.document if proposal.pull_request_id else None
    if not document or proposal.current.base_version == document.version:
        return changes
    base, live = base_of(proposal, proposal.current), snapshot(document)
    return rebased(Kind(proposal.kind), changes, base.entries, live.entries)


def base_of(proposal: Proposal, revision: Revision) -> Snapshot:
    """The version that it was written for. A new document's is empty, even once it exists."""
    return snapshot(proposal.document if revision.base_version else None, revision.base_version)


def merged_into_base(proposal: Proposal, revision: Revision) -> Merged:
    """The revision as its author saw it, which never conflicts."""
    return merge(Kind(proposal.kind), base_of(proposal, revision).entries, changes_of(revision))


def _refuse_if_barred(proposal: Proposal, live: Snapshot, changes: Sequence[Change]) -> None:
    """A rollback leaves out what was barred when it was proposed. More may have been since."""
    revocations = Revocations(proposal.document)
    restricted = {line_of(each, live.revoked)[-1] for each in live.revoked & live.restricted}
    for change in changes:
        if change.op not in (Op.ADD, Op.REPLACE) or change.value is None:
            continue
        if revocation := revocations.barring(change.value):
            raise Conflict(
                f"It would bring back words that have since been revoked, in entry "
                f"{revocation.entry}. Propose the rollback again, and they are left out."
            )
        if change.op is Op.ADD and change.entry in restricted:
            raise Conflict("It would bring back an entry that has since been restricted.")


def _refuse_if_overtaken(proposal: Proposal) -> None:
    document, recipient = proposal.document, proposal.recipient

    def refuse_taken_name(*, shared: bool) -> None:
        owner = None if shared else recipient
        system = Actor.system(proposal.workspace)
        if documents.name_is_taken(system, proposal.name, owner=owner, subject=proposal.subject):
            whose = "shared document" if owner is None else "document of this agent"
            raise Conflict(f"Another {whose} has this name.")

    if document is None:
        refuse_taken_name(shared=False)
    elif document.retired_at:
        raise Conflict("The document has been retired.")
    elif recipient and proposal.purpose in (Purpose.ATTACH, Purpose.DETACH):
        has_it = document.agents.contains(recipient)
        if has_it == (proposal.purpose == Purpose.ATTACH):
            raise Conflict(
                f"The agent {'already has' if has_it else 'does not have'} the document."
            )
        if proposal.purpose == Purpose.ATTACH and document.owner_id:
            refuse_taken_name(shared=True)
    elif proposal.agent and not document.agents.contains(proposal.agent):
        raise Conflict("The agent that proposed this no longer has the document.")


def _row(revision: Revision, position: int, change: Change) -> StoredChange:
    value = change.value or EntryData("", "", "")
    return StoredChange(
        revision=revision,
        position=position,
        op=change.op,
        entry=change.entry,
        base=change.base,
        anchor=change.anchor,
        entry_revision=value.revision,
        body=value.body,
        before=value.before,
        after=value.after,
        path=value.path,
        blob=value.blob,
        encoding=value.encoding,
        executable=value.executable,
    )


def _change(row: StoredChange) -> Change:
    value = EntryData(
        id=row.entry,
        revision=row.entry_revision,
        body=row.body,
        before=row.before,
        after=row.after,
        path=row.path,
        blob=None if row.blob is None else bytes(row.blob),
        encoding=row.encoding,
        executable=row.executable,
    )
    return Change(
        Op(row.op), row.entry, row.base, row.anchor, value if row.entry_revision else None
    )
