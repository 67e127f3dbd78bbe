"""A verifier plug-in that lets a test keep jobs running for as long as it likes."""

import os
import time
from pathlib import Path

from governance.verifiers.base import Report, Verifier
from governance.verifiers.registry import ENTRY_POINT_GROUP
from tests.support.installation import wait_for


class Holding(Verifier):
    name = "holding"
    title = "Holding"
    slow = True

    def verify(self, candidate):
        folder = Path(os.environ["HOLDING_FOLDER"])
        while (folder / "held").exists():
            (folder / "reached").touch()
            time.sleep(0.1)
        return Report()


class Hold:
    """Installs the plug-in, for this installation's processes only."""

    def __init__(self, installation):
        self.folder = installation.folder / "plug-in"
        metadata = self.folder / "holding-1.dist-info"
        metadata.mkdir(parents=True)
        (metadata / "METADATA").write_text("Name: holding\nVersion: 1\n")
        (metadata / "entry_points.txt").write_text(
            f"[{ENTRY_POINT_GROUP}]\nholding = {__name__}:Holding\n"
        )
        installation.environment["PYTHONPATH"] += f"{os.pathsep}{self.folder}"
        installation.environment["HOLDING_FOLDER"] = str(self.folder)

    def begin(self):
        (self.folder / "held").touch()

    def wait_for_a_job(self):
        wait_for((self.folder / "reached").exists, "a job to start")

    def end(self):
        (self.folder / "held").unlink()
