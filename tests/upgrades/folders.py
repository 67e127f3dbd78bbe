"""An installation as a ZIP: its data folder's files, and its database as SQL."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import psycopg

from tests.support.environment import without_settings

KEPT = Path(__file__).with_name("kept")
DATABASE, DUMP, REPLIES = "mnemogate.sqlite3", "database.sql", "replies.json"
#: The versions that have been released.
RELEASES = ["0.1.0"]


def environment(folder, database_url=""):
    """This folder and database, whatever the caller's own settings are."""
    return without_settings() | {
        "DJANGO_SETTINGS_MODULE": "mnemogate.settings",
        "MNEMOGATE_DATA": str(folder),
        "MNEMOGATE_EMBEDDER": "none",
        "MNEMOGATE_SECRET_KEY": "This key is for a made-up workspace, and is no secret at all.",
        "DATABASE_URL": database_url,
    }


def pack(folder, replies, to, database_url=""):
    with ZipFile(to, "w", ZIP_DEFLATED) as kept:
        kept.writestr(DUMP, _pg_dump(database_url) if database_url else _sqlite_dump(folder))
        kept.writestr(REPLIES, json.dumps(replies, indent=1))
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.suffix != ".lock" and not path.name.startswith(DATABASE):
                kept.write(path, Path("data", path.relative_to(folder)))


def unpack(path, to, database_url=""):
    """The data folder, and what its release answered."""
    with ZipFile(path) as kept:
        kept.extractall(to)
        if database_url:
            with psycopg.connect(database_url) as database:
                database.execute(kept.read(DUMP))
        else:
            with closing(sqlite3.connect(to / "data" / DATABASE)) as database:
                database.execute("PRAGMA synchronous=OFF")
                database.executescript(kept.read(DUMP).decode())
        return to / "data", json.loads(kept.read(REPLIES))


def _sqlite_dump(folder):
    with closing(sqlite3.connect(folder / DATABASE)) as database:
        return "\n".join(database.iterdump())


def _pg_dump(database_url):
    program = Path(os.environ.get("TEST_SERVICE_PROGRAMS", ""), "pg_dump")
    options = ["--no-owner", "--no-privileges", "--inserts", database_url]
    lines = subprocess.check_output([program, *options], text=True).splitlines(keepends=True)
    # These are for psql, and the server does not know them.
    return "".join(line for line in lines if not line.startswith(("\\restrict", "\\unrestrict")))
