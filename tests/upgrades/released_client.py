"""Running a release's client, or today's, against today's server on that release's data."""

import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

from tests.support.environment import without_settings
from tests.support.installation import PATIENCE_SECONDS, Installation
from tests.upgrades import folders


def wheel_of(release):
    return folders.KEPT / f"mnemogate_client-{release}-py3-none-any.whl"


@contextmanager
def kept_server(release, scratch):
    data, then = folders.unpack(folders.KEPT / f"{release}.zip", scratch)
    with closing(sqlite3.connect(data / folders.DATABASE)) as database, database:
        database.execute("UPDATE workspaces_key SET expires_at = datetime('now', '+1 day')")
    with Installation(scratch, **folders.environment(data), REDIS_URL="") as server:
        server.start_server()
        yield server, then["keys"]


class Python:
    """An interpreter that finds ``mnemogate_client`` in this wheel or folder."""

    def __init__(self, client, server, key):
        self.client, self.folder = client, server.folder
        self.environment = without_settings() | {
            "PYTHONPATH": str(client),
            "MNEMOGATE_URL": server.url,
            "MNEMOGATE_KEY": key,
        }

    def run(self, *arguments, status=0):
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr
