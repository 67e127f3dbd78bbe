"""Each log's checkpoints in the data folder, where a change to the database cannot follow.

There is one file for each epoch, holding its latest checkpoint.
"""

from pathlib import Path

from django.conf import settings
from filelock import FileLock

from audit.checkpoints import LogCheckpoint
from audit.files import whole_file

FOLDER = "checkpoints"


def workspaces() -> list[str]:
    return sorted(path.name for path in _root().glob("*") if path.is_dir())


def has_begun(workspace_id: str) -> bool:
    return (_root() / workspace_id).is_dir()


def begin(workspace_id: str) -> None:
    """Comes before the first checkpoint, so that a lost folder differs from a crash in between."""
    _root().mkdir(mode=0o700, exist_ok=True)
    (_root() / workspace_id).mkdir(mode=0o700, exist_ok=True)


def last_epoch(workspace_id: str) -> int:
    names = (path.stem for path in (_root() / workspace_id).glob("*.note"))
    return max((int(name) for name in names if name.isdecimal()), default=0)


def latest(workspace_id: str) -> str:
    """The last signed note, or nothing."""
    epoch = last_epoch(workspace_id)
    return _path(workspace_id, epoch).read_text("utf-8", "replace") if epoch else ""


def publish(workspace_id: str, note: str) -> None:
    """Sealers can arrive here out of order, so it never steps back."""
    new = LogCheckpoint.unverified(note)
    path = _path(workspace_id, new.epoch)
    with FileLock(path.with_name("publish.lock")):
        kept = path.read_text("utf-8") if path.exists() else ""
        if kept and (kept == note or LogCheckpoint.unverified(kept).size > new.size):
            return
        with whole_file(path) as file:
            file.write(note.encode())


def _root() -> Path:
    return Path(settings.DATA_FOLDER) / FOLDER


def _path(workspace_id: str, epoch: int) -> Path:
    return _root() / workspace_id / f"{epoch}.note"
