"""Replacing the signing key. Each log keeps its tree and epoch, and is signed again.

A marker holds the former public key until every log is done, so a second run finishes the first.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from django.conf import settings
from django.db import transaction

from audit import checkpoint_files, epochs, events, ledger, sealer, signing_key
from audit.errors import Invalid
from audit.files import whole_file
from audit.models import Log

_RETIRED = "signing-key"


def broken_logs() -> dict[str, str]:
    """By workspace, why a log could not be signed again. Afterwards it is too late to mend."""
    return {} if is_pending() else _failures(sealer.seal)


def rotate() -> dict[str, str]:
    """No sealer may be running. Gives the logs that could not be signed again."""
    if not is_pending():
        with whole_file(_marker()) as file:
            file.write(signing_key.public_key().encode() if signing_key.has_key() else b"")
    former = _marker().read_text()
    if not signing_key.has_key() or signing_key.public_key() == former:
        ledger.append(_RETIRED, "", key=former)
        signing_key.replace_key()
    broken = _failures(partial(_sign_again, former=former))
    _marker().unlink()
    return broken


def is_pending() -> bool:
    return _marker().exists()


def has_retired_key() -> bool:
    """A backup can bring one back."""
    retired = {line["key"] for line in ledger.entries() if line["kind"] == _RETIRED}
    return signing_key.has_key() and signing_key.public_key() in retired


def _failures(step: Callable[[str], None]) -> dict[str, str]:
    failures = {}
    for workspace_id in epochs.every_log():
        try:
            step(workspace_id)
        except Invalid as error:
            failures[workspace_id] = str(error)
    return failures


def _sign_again(workspace_id: str, former: str) -> None:
    with transaction.atomic(durable=True):
        log = sealer.locked_log(workspace_id)
        if not _is_under_our_key(log):
            # Or the new key would vouch for a log that the old one shows to be altered.
            verifier = signing_key.verifier_key(workspace_id, former)
            checkpoint, tree = sealer.signed_tree(log, verifier)
            sealer.hold_against_outside(log, checkpoint, verifier)
            sealer.sign(log, checkpoint.epoch, tree)
            events.KEY_CHANGED.record(
                epochs.Operator(workspace_id),
                workspace_id,
                former=former,
                new=signing_key.public_key(),
            )
    if log.checkpoint:
        checkpoint_files.publish(workspace_id, log.checkpoint)
    sealer.seal(workspace_id)


def _is_under_our_key(log: Log) -> bool:
    try:
        sealer.signed_tree(log, signing_key.verifier_key(log.workspace))
    except Invalid:
        return False
    return True


def _marker() -> Path:
    return Path(settings.DATA_FOLDER) / "rotation-pending"
