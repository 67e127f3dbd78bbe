"""An embedded data folder as a ZIP: its files, and its database as SQL."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from tests.environment import without_settings

KEPT = Path(__file__).with_name("kept")
DATABASE, DUMP, REPLIES = "mnemogate.sqlite3", "database.sql", "replies.json"


def environment(folder):
    """Embedded mode in this folder, whatever the caller's own settings are."""
    return without_settings() | {
        "DJANGO_SETTINGS_MODULE": "mnemogate.settings",
        "MNEMOGATE_DATA": str(folder),
        "MNEMOGATE_EMBEDDER": "none",
        "MNEMOGATE_SECRET_KEY": "This key is for a made-up workspace, and is no secret at all.",
    }


def pack(folder, replies, to):
    with ZipFile(to, "w", ZIP_DEFLATED) as kept:
        with closing(sqlite3.connect(folder / DATABASE)) as database:
            kept.writestr(DUMP, "\n".join(database.iterdump()))
        kept.writestr(REPLIES, json.dumps(replies, indent=1))
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.suffix != ".lock" and not path.name.startswith(DATABASE):
                kept.write(path, Path("data", path.relative_to(folder)))


def unpack(path, to):
    """The data folder, and what its release answered."""
    with ZipFile(path) as kept:
        kept.extractall(to)
        with closing(sqlite3.connect(to / "data" / DATABASE)) as database:
            database.executescript(kept.read(DUMP).decode())
        return to / "data", json.loads(kept.read(REPLIES))
