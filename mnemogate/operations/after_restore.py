"""What must follow a restore before anything is served.

A marker is written before the database is replaced and removed after the last step. Whichever
process starts next and finds it does the steps again.
"""

from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.management import call_command

from audit import epochs, rotation, signing_key
from audit.errors import Invalid
from audit.files import whole_file
from mnemogate.config import data_folder


class Outcome(NamedTuple):
    reapplied: int
    #: Why a log could not be continued, by workspace. Verifying it will go on failing.
    broken_logs: dict[str, str]
    #: The signing key had been retired, so another was made.
    new_signing_key: bool = False


def begin(former_key: str = "") -> None:
    """``former_key`` signed the backup's logs. It is public, and in hex."""
    keys = [*(_former_keys() if is_pending() else []), former_key]
    with whole_file(_marker()) as file:
        file.write(" ".join(keys).encode())


def is_pending() -> bool:
    return _marker().exists()


def discard_leftovers() -> None:
    """A restore that was killed may have left its copy of the data."""
    (Path(settings.DATA_FOLDER) / data_folder.STAGED_DATABASE).unlink(missing_ok=True)


def finish() -> Outcome:
    # Loaded late: every command imports this module, and hardly any comes here.
    from governance.compliance.after_restore import reapply_ledger
    from governance.compliance.integrity import reports

    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    if is_retired := rotation.has_retired_key():
        begin(signing_key.public_key())
        signing_key.replace_key()
    broken = {}
    for workspace_id in epochs.every_log():
        former = [signing_key.verifier_key(workspace_id, key) for key in _former_keys()]
        try:
            epochs.open_epoch(workspace_id, former_keys=former)
        except Invalid as error:
            broken[workspace_id] = str(error)
        reports.forget(workspace_id)
    reapplied = reapply_ledger()
    _marker().unlink()
    return Outcome(reapplied, broken, is_retired)


def _former_keys() -> list[str]:
    return _marker().read_text().split()


def _marker() -> Path:
    return Path(settings.DATA_FOLDER) / "restore-pending"
