"""`.ci/services python -m tests.upgrades.renew` writes the kept files of the installed version.

It never replaces one, since it may belong to a release.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path
from shutil import make_archive
from tempfile import TemporaryDirectory

from django.db import connection
from django.test import Client

from tests.support.installation import CHECKOUT, new_database
from tests.upgrades import asking, folders, released_client, surface

RELEASE = version("mnemogate")


def installation(scratch, to, database_url=""):
    environment = folders.environment(scratch / "data", database_url)
    os.environ.clear()
    os.environ.update(environment)
    asking.start()
    from tests.transfer.support import command, rich_world

    world = rich_world()
    if not (path := folders.KEPT.parent.parent / "leaving" / "kept" / f"{RELEASE}.zip").exists():
        command("export", "acme", path)
    if not (path := folders.KEPT / f"{RELEASE}.openapi.json").exists():
        path.write_text(json.dumps(Client().get("/api/v1/schema").json(), indent=1) + "\n")
    if not (path := folders.KEPT / f"{RELEASE}.imports.json").exists():
        lines = (f"{json.dumps(k)}: {json.dumps(v)}" for k, v in surface.offered().items())
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    keys = {"agent": world.agent.key, "person": world.reviewer.key}
    cookie = world.reviewer.browser.cookies["mnemogate_session"].value
    replies = {"keys": keys, "cookie": cookie, "answers": asking.answers(**keys)}
    connection.close()
    folders.pack(scratch / "data", replies, to, database_url)


def on_postgresql(scratch, to):
    with new_database(f"mnemogate_kept_{os.getpid()}") as database_url:
        installation(scratch, to, database_url)


def wheel(_scratch, to):
    build = ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", to.parent]
    subprocess.run([sys.executable, *build, CHECKOUT / "client"], check=True)


def checkout(scratch, to):
    """What its client pulls from its kept data folder, with the lock file."""
    (scratch / "checkout").mkdir()
    with released_client.kept_server(RELEASE, scratch) as (server, keys):
        client = released_client.Python(released_client.wheel_of(RELEASE), server, keys["agent"])
        client.run("-m", "mnemogate_client", "pull", "-C", scratch / "checkout")
    make_archive(str(to.with_suffix("")), "zip", scratch / "checkout")


if __name__ == "__main__":
    for write, path in {
        installation: folders.KEPT / f"{RELEASE}.zip",
        on_postgresql: folders.KEPT / f"{RELEASE}.postgresql.zip",
        wheel: released_client.wheel_of(RELEASE),
        checkout: folders.KEPT / f"{RELEASE}.checkout.zip",
    }.items():
        if not path.exists():
            # A process can set Django up only once.
            with TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as process:
                process.submit(write, Path(scratch), path).result()
            print(path)
