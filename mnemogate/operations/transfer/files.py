"""What a workspace keeps outside the database: archived events, and subjects' downloads."""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial

from audit import errors
from audit.files import whole_file
from audit.models import Segment
from audit.storage import Archive
from governance.compliance.models import EXPORTS, SubjectRequest
from memory.errors import Conflict, Invalid
from memory.workspaces.models import Workspace
from mnemogate.operations.transfer.container import Reader, Row, Writer


def segments_of(workspace: Workspace) -> list[Row]:
    return [*map(dict, Segment.objects.filter(workspace=workspace.id).order_by("end").values())]


def add_archive(writer: Writer, segments: list[Row]) -> None:
    """Outside the snapshot, since it may be in a bucket. An archived file never changes."""
    for segment in segments:
        try:
            writer.add(
                _part_of(segment), (line + b"\n" for line in Archive().read(segment["name"]))
            )
        except errors.Invalid as error:
            raise Conflict(str(error)) from None


def add_downloads(writer: Writer, workspace: Workspace) -> None:
    for request, part in _downloads(workspace):
        if request.has_download:
            # An erasure may have withdrawn it since the snapshot.
            with suppress(FileNotFoundError), request.export_path.open("rb") as file:
                writer.add(part, iter(partial(file.read, 2**20), b""))


def put_back_archive(reader: Reader, segments: Iterable[Row]) -> None:
    """Before the transaction. A file is named by its contents and holds no text, so it may stay."""
    _require_plain(r"\w+", workspace_id := reader.manifest.workspace)
    for segment in segments:
        _require_plain(rf"{workspace_id}/[\w-]+\.jsonl\.gz", segment["name"])
        try:
            Archive().write(segment["name"], reader.zipped.read(_part_of(segment)).splitlines())
        except errors.Invalid as error:
            raise Conflict(str(error)) from None


def put_back_downloads(reader: Reader, workspace: Workspace, undo: ExitStack) -> None:
    for request, part in _downloads(workspace):
        _require_plain(r"\w+", request.id)
        if part in reader.manifest.parts and not request.export_path.exists():
            undo.callback(request.export_path.unlink, missing_ok=True)
            with reader.zipped.open(part) as copy, whole_file(request.export_path) as file:
                shutil.copyfileobj(copy, file)


def _part_of(segment: Row) -> str:
    return f"archive/{segment['start']:012}.jsonl"


def _downloads(workspace: Workspace) -> Iterator[tuple[SubjectRequest, str]]:
    for request in workspace.subject_requests.filter(type__in=EXPORTS):
        yield request, f"downloads/{request.id}.zip"


def _require_plain(pattern: str, name: str) -> None:
    if not re.fullmatch(pattern, name):
        raise Invalid(f"The file names a place that is not the workspace's: {name!r}.")
