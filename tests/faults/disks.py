"""Two ways to fill a disk without filling the machine's."""

import os
import resource
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from tests.support.installation import Process


class SmallDisk:
    name = "a tmpfs"

    def __init__(self, folder: Path) -> None:
        self.ballast = folder / "ballast"

    @classmethod
    def mounted_on(cls, folder: Path, cleanup: ExitStack) -> Self | None:
        """None for a user who may not mount."""
        mount = ["mount", "-t", "tmpfs", "-o", "size=96m,mode=700", "tmpfs", str(folder)]
        if subprocess.run(mount, capture_output=True).returncode:
            return None
        cleanup.callback(subprocess.run, ["umount", "--lazy", str(folder)], check=True)
        return cls(folder)

    def fill(self, server: Process) -> None:
        with self.ballast.open("ab", buffering=0) as ballast, suppress(OSError):
            while True:
                ballast.write(bytes(2**20))

    def free(self, server: Process) -> None:
        self.ballast.unlink()


class SizeLimit:
    """Under it every write to a file fails, even where the file would not grow."""

    name = "RLIMIT_FSIZE"

    def fill(self, server: Process) -> None:
        self._limit(server, 0)

    def free(self, server: Process) -> None:
        self._limit(server, resource.RLIM_INFINITY)

    def _limit(self, server: Process, size: int) -> None:
        for pid in (int(each.name) for each in Path("/proc").glob("[0-9]*")):
            with suppress(ProcessLookupError):
                if os.getpgid(pid) == server.pid:
                    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
