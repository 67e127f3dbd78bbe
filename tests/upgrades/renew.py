"""`python -m tests.upgrades.renew` writes the kept files of a version that is not yet released."""

import json
import os
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import connection
from django.test import Client

from tests.upgrades import asking, folders


def renew(folder):
    environment = folders.environment(folder)
    os.environ.clear()
    os.environ.update(environment)
    asking.start()
    from tests.leaving.support import command, rich_world

    release = version("mnemogate")
    workspace_file = folders.KEPT.parent.parent / "leaving" / "kept" / f"{release}.zip"
    data_folder = folders.KEPT / f"{release}.zip"
    schema = folders.KEPT / f"{release}.openapi.json"

    world = rich_world()
    workspace_file.unlink(missing_ok=True)
    command("export", "acme", workspace_file)
    keys = {"agent": world.agent.key, "person": world.reviewer.key}
    replies = {"keys": keys, "answers": asking.answers(**keys)}
    schema.write_text(json.dumps(Client().get("/api/v1/schema").json(), indent=1) + "\n")
    connection.close()
    folders.pack(folder, replies, data_folder)
    return workspace_file, data_folder, schema


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print(*renew(Path(scratch)), sep="\n")
