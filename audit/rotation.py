"""Replacing the signing key. Each log keeps its tree and epoch, and is signed again.

A marker holds the former public key until every log is done, so a second run finishes the first.
"""

from pathlib import Path

from django.conf import settings
from django.db import transaction

from audit import epochs, events, outside, sealer, signing
from audit.errors import Invalid
from audit.files import whole_file
from audit.models import Log


def rotate() -> dict[str, str]:
    """No sealer may be running. Gives, by workspace, why a log could not be signed again."""
    if not is_pending():
        with whole_file(_marker()) as file:
            file.write(signing.public_key().encode())
    former = _marker().read_text()
    if signing.public_key() == former:
        signing.replace_key()
    broken = {}
    for workspace_id in epochs.every_log():
        try:
            _sign_again(workspace_id, former)
        except Invalid as error:
            broken[workspace_id] = str(error)
    _marker().unlink()
    return broken


def is_pending() -> bool:
    return _marker().exists()


def _sign_again(workspace_id: str, former: str) -> None:
    with transaction.atomic(durable=True):
        log = sealer.locked_log(workspace_id)
        if not _is_under_our_key(log):
            # Or the new key would vouch for a log that the old one shows to be altered.
            verifier = signing.verifier_key(workspace_id, former)
            checkpoint, tree = sealer.signed_tree(log, verifier)
            sealer.hold_against_outside(log, checkpoint, verifier)
            sealer.sign(log, checkpoint.epoch, tree)
            events.KEY_CHANGED.record(
                epochs.Operator(workspace_id), workspace_id, former=former, new=signing.public_key()
            )
    if log.checkpoint:
        outside.publish(workspace_id, log.checkpoint)
    sealer.seal(workspace_id)


def _is_under_our_key(log: Log) -> bool:
    try:
        sealer.signed_tree(log, signing.verifier_key(log.workspace))
    except Invalid:
        return False
    return True


def _marker() -> Path:
    return Path(settings.DATA_FOLDER) / "rotation-pending"
