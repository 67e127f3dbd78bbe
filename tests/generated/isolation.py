"""What keeps generated requests from each other, from the data folder and from the network."""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from django.db import transaction
from django.test import override_settings

from governance.compliance import purge
from memory.web import outbound


@contextmanager
def rolled_back():
    block = transaction.atomic()
    block._from_testcase = True  # as Django's own tests do, so that durable blocks may nest in it
    with block:
        yield
        transaction.set_rollback(True)


@contextmanager
def sandbox():
    """A transaction and a data folder that are thrown away, and no way to call out."""
    with (
        TemporaryDirectory() as folder,
        override_settings(DATA_FOLDER=Path(folder), PURGE_HOURS=0),
        patch.object(outbound, "_connected", side_effect=outbound.CallFailed("No network.")),
        # VACUUM cannot run in a transaction.
        patch.object(purge, "rewrite"),
        rolled_back(),
    ):
        yield
