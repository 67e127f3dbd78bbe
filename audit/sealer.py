"""Numbering new events, adding them to the tree, and signing its root.

Writers only insert. Ids do not commit in order, so the sealer looks for events with no leaf.
"""

from collections.abc import Sequence

from django.db import connection, transaction
from django.utils import timezone

from audit import checkpoint_files, leaves, merkle, signing_key
from audit.checkpoints import LogCheckpoint
from audit.errors import Invalid
from audit.hashes import StoredHashes
from audit.models import Event, Log

#: On SQLite, writers wait for one batch at most.
BATCH = 500


def waiting() -> list[str]:
    """The workspaces that have events to seal."""
    return list(Event.objects.filter(leaf=None).values_list("workspace", flat=True).distinct())


def seal(workspace_id: str) -> None:
    """Seal what is waiting. It refuses to sign a tree that does not extend what it has signed."""
    while _seal_batch(workspace_id) == BATCH:
        pass


def signed_tree(log: Log, verifier: str) -> tuple[LogCheckpoint, merkle.Frontier]:
    """The log's checkpoint and the tree that it signs."""
    checkpoint = LogCheckpoint(signing_key.origin(log.workspace), 1, 0, merkle.EMPTY_ROOT)
    if log.checkpoint:
        checkpoint = _opened(log.checkpoint, verifier, "in the database")
    tree = merkle.Frontier(checkpoint.size, StoredHashes(log.workspace).fetch)
    if tree.root != checkpoint.root:
        raise Invalid("The tree's hashes are not those that were signed.")
    return checkpoint, tree


def sign(log: Log, epoch: int, tree: merkle.Frontier) -> None:
    """The caller holds the log's lock, and publishes the checkpoint once that has committed."""
    checkpoint_files.begin(log.workspace)
    checkpoint = LogCheckpoint(signing_key.origin(log.workspace), epoch, tree.size, tree.root)
    log.checkpoint = signing_key.sign_note(log.workspace, checkpoint.text)
    log.sealed_at = timezone.now()
    log.save(update_fields=["checkpoint", "sealed_at"])


def locked_log(workspace_id: str) -> Log:
    return Log.objects.select_for_update().get_or_create(workspace=workspace_id)[0]


def _seal_batch(workspace_id: str) -> int:
    # Durable: a checkpoint that was published and then rolled back would read as truncation.
    with transaction.atomic(durable=True):
        log = locked_log(workspace_id)
        verifier = signing_key.verifier_key(workspace_id)
        checkpoint, tree = signed_tree(log, verifier)
        hold_against_outside(log, checkpoint, verifier)
        unsealed = Event.objects.filter(workspace=workspace_id, leaf=None).order_by("leaf", "id")
        rows = list(unsealed.values(*leaves.COLUMNS)[:BATCH])
        if rows:
            made: list[bytes] = []
            for row in rows:
                leaf = leaves.encode({**row, "leaf": tree.size})
                made += tree.append(merkle.leaf_hash(leaf))
            _number(workspace_id, checkpoint.size, [row["id"] for row in rows])
            StoredHashes(workspace_id).extend(merkle.stored_count(checkpoint.size), made)
            sign(log, checkpoint.epoch, tree)
    if log.checkpoint:
        checkpoint_files.publish(workspace_id, log.checkpoint)
    return len(rows)


def _number(workspace_id: str, first: int, ids: Sequence[int]) -> None:
    if Event.objects.filter(workspace=workspace_id, leaf__gte=first).exists():
        raise Invalid("An event claims a place in the log that was never signed.")
    with connection.cursor() as cursor:
        # bulk_update would build a CASE with a branch for each row.
        cursor.executemany(
            "UPDATE audit_event SET leaf = %s WHERE id = %s", list(enumerate(ids, first))
        )


def hold_against_outside(log: Log, inside: LogCheckpoint, verifier: str) -> None:
    if log.checkpoint and not checkpoint_files.has_begun(log.workspace):
        raise Invalid("The log's checkpoints are missing from the data folder.")
    note = checkpoint_files.latest(log.workspace)
    if not note or note == log.checkpoint:
        return
    kept = _opened(note, verifier, "in the data folder")
    if (kept.epoch, kept.size) > (inside.epoch, inside.size):
        raise Invalid(
            f"The log has been truncated: it has {inside.size:,} events in epoch {inside.epoch}, "
            f"but {kept.size:,} were signed in epoch {kept.epoch}."
        )
    if kept.epoch == inside.epoch and kept.size:
        proof = merkle.consistency_proof(kept.size, inside.size, StoredHashes(log.workspace).fetch)
        try:
            merkle.verify_consistency(kept.size, inside.size, kept.root, inside.root, proof)
        except Invalid:
            raise Invalid("The log does not extend the checkpoint in the data folder.") from None


def _opened(note: str, verifier: str, where: str) -> LogCheckpoint:
    try:
        return LogCheckpoint.open(note, verifier)
    except Invalid as error:
        raise Invalid(f"The checkpoint {where} does not hold. {error}") from None
