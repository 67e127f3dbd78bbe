"""What a workspace keeps outside the database: archived events, and subjects' downloads."""

import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial

from audit import errors
from audit.files import whole_file
from audit.models import Segment
from audit.storage import Archive
from governance.compliance.models import EXPORTS, SubjectRequest
from memory.errors import Conflict, Invalid
from memory.workspaces.models import Workspace
from mnemogate.operations.transfer.container import Reader, Writer


def add(writer: Writer, workspace: Workspace) -> None:
    for name, part in _segments(workspace):
        try:
            writer.add(part, (line + b"\n" for line in Archive().read(name)))
        except errors.Invalid as error:
            raise Conflict(str(error)) from None
    for request, part in _downloads(workspace):
        if request.has_download:
            # An erasure may have withdrawn it since the snapshot.
            with suppress(FileNotFoundError), request.export_path.open("rb") as file:
                writer.add(part, iter(partial(file.read, 2**20), b""))


def put_back(reader: Reader, workspace: Workspace, undo: ExitStack) -> None:
    """An archived file is named by its contents and holds no text, so it needs no undoing."""
    for name, part in _segments(workspace):
        _require_plain(rf"{workspace.id}/[\w-]+\.jsonl\.gz", name)
        try:
            Archive().write(name, reader.zipped.read(part).splitlines())
        except errors.Invalid as error:
            raise Conflict(str(error)) from None
    for request, part in _downloads(workspace):
        _require_plain(r"\w+", request.id)
        if part in reader.manifest.parts and not request.export_path.exists():
            undo.callback(request.export_path.unlink, missing_ok=True)
            with reader.zipped.open(part) as copy, whole_file(request.export_path) as file:
                shutil.copyfileobj(copy, file)


def _segments(workspace: Workspace) -> Iterator[tuple[str, str]]:
    for segment in Segment.objects.filter(workspace=workspace.id).order_by("end"):
        yield segment.name, f"archive/{segment.start:012}.jsonl"


def _downloads(workspace: Workspace) -> Iterator[tuple[SubjectRequest, str]]:
    for request in workspace.subject_requests.filter(type__in=EXPORTS):
        yield request, f"downloads/{request.id}.zip"


def _require_plain(pattern: str, name: str) -> None:
    if not re.fullmatch(pattern, name):
        raise Invalid(f"The file names a place that is not the workspace's: {name!r}.")
