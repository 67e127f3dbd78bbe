"""The last check of each workspace. It is a file, so that SQL cannot take the banner down."""

import json
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from pydantic import TypeAdapter, ValidationError

from audit.files import whole_file

#: A check stops at this many.
MOST_FAULTS = 100


class Fault(NamedTuple):
    text: str
    document: str = ""

    def __str__(self) -> str:
        return f"Document {self.document}: {self.text}" if self.document else self.text


class Report(NamedTuple):
    at: datetime
    events: int
    documents: int
    faults: list[Fault]


_REPORT = TypeAdapter(Report)


def save(workspace_id: str, report: Report) -> None:
    with whole_file(_path(workspace_id)) as file:
        file.write(json.dumps([report.at.isoformat(), *report[1:]]).encode())


def last(workspace_id: str) -> Report | None:
    try:
        report = _REPORT.validate_json(_path(workspace_id).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
    return report if report.at.tzinfo else None


def forget(workspace_id: str) -> None:
    """The next check is then due at once."""
    _path(workspace_id).unlink(missing_ok=True)


def _path(workspace_id: str) -> Path:
    return Path(settings.DATA_FOLDER) / "integrity" / f"{workspace_id}.json"
