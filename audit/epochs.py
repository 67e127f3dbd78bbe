"""A restore loses the end of a log. A new epoch says so, and cites what had been signed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from django.db import transaction

from audit import checkpoint_files, events, merkle, sealer, signing_key
from audit.checkpoints import LogCheckpoint
from audit.errors import Invalid
from audit.ids import new_id
from audit.models import Log


@dataclass(frozen=True)
class Operator:
    """Whoever runs a command on a log, whose workspace may be gone."""

    workspace_id: str
    id: str = "operator"
    via: str = "command"
    correlation: str = field(default_factory=lambda: new_id("cor"))


def every_log() -> list[str]:
    """The ids of the workspaces that have or had events, deleted ones included."""
    sealed = Log.objects.values_list("workspace", flat=True)
    return sorted({*sealed, *sealer.waiting(), *checkpoint_files.workspaces()})


def open_epoch(workspace_id: str, *, former_keys: Sequence[str] = ()) -> None:
    """Sign the log as it now is, under a new origin. One that we never signed is refused."""
    with transaction.atomic(durable=True):
        log = sign_anew(workspace_id, former_keys)
    checkpoint_files.publish(workspace_id, log.checkpoint)
    sealer.seal(workspace_id)


def sign_anew(workspace_id: str, former_keys: Sequence[str]) -> Log:
    """The part of opening an epoch that is in the caller's transaction. Publishing must follow."""
    log = sealer.locked_log(workspace_id)
    restored, tree = _signed_by_any(log, [*former_keys, signing_key.verifier_key(workspace_id)])
    cited = restored
    with suppress(Invalid):
        cited = LogCheckpoint.unverified(checkpoint_files.latest(workspace_id))
    epoch = max(restored.epoch, checkpoint_files.last_epoch(workspace_id)) + 1
    sealer.sign(log, epoch, tree)
    events.EPOCH_OPENED.record(
        Operator(workspace_id),
        workspace_id,
        epoch=epoch,
        kept=tree.size + log.events.filter(leaf=None).count(),
        cited_epoch=cited.epoch,
        cited_size=cited.size,
        cited_root=cited.root.hex(),
    )
    return log


def _signed_by_any(log: Log, verifiers: Sequence[str]) -> tuple[LogCheckpoint, merkle.Frontier]:
    for verifier in verifiers[:-1]:
        with suppress(Invalid):
            return sealer.signed_tree(log, verifier)
    return sealer.signed_tree(log, verifiers[-1])
