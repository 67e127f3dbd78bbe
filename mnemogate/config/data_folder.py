"""The folder that holds the embedded database, the keys and other files."""

import os
import secrets
import sys
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path

#: Says that there has been a sample workspace, once its events have left for the archive.
SAMPLE_MARKER = "sample-made"
#: A backup's database, while a restore checks it.
STAGED_DATABASE = "restoring.sqlite3"
_NEW_KEY = (
    "This data folder has been served from, but {path} was missing and MNEMOGATE_SECRET_KEY is not "
    "set, so a new key was made. Put the former one back, or people must sign in again and "
    "stored secrets cannot be read."
)


def prepare() -> Path:
    chosen = os.environ.get("MNEMOGATE_DATA")
    folder = Path(chosen).expanduser().resolve() if chosen else user_data_path("mnemogate")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be made ({error.strerror}). Set MNEMOGATE_DATA."
        ) from None
    return folder


def private_file(path: Path) -> Path:
    """Make the file, if it is missing, so that only its owner can read it."""
    try:
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise ImproperlyConfigured(
            f"{path} cannot be written ({error.strerror}). Set MNEMOGATE_DATA."
        ) from None
    return path


def secret_key(folder: Path) -> str:
    path = private_file(folder / "secret-key")
    with FileLock(folder / "secret-key.lock"):
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
            if (folder / "address").exists() or (folder / "heartbeat").exists():
                print(_NEW_KEY.format(path=path), file=sys.stderr)
        return path.read_text().strip()


def last_address(folder: Path) -> str:
    """Where the server last listened, so that commands can print links that work."""
    path = folder / "address"
    return path.read_text().strip() if path.exists() else "http://127.0.0.1:8000"


def remember_address(folder: Path, address: str) -> None:
    (folder / "address").write_text(address)
