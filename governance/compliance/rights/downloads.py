import io
from zipfile import ZipFile

from django.http import FileResponse

from governance.compliance.models import EXPORTS
from governance.compliance.rights import actions, receipts
from memory.errors import NotFound
from memory.workspaces.actors import Actor


def download(actor: Actor, request_id: str) -> FileResponse:
    """The export, streamed from the disk, or the erasure's receipt."""
    request = actions.note_download(actor, request_id)
    is_export = request.type in EXPORTS
    content = request.export_path.open("rb") if is_export else io.BytesIO(receipts.as_zip(request))
    name = f"{request.type}{'' if is_export else '-receipt'}-{request.id}.zip"
    return FileResponse(content, as_attachment=True, filename=name, content_type="application/zip")


def report(actor: Actor, request_id: str) -> FileResponse:
    """An export's report, to read before it is sent. It runs nothing, and loads nothing."""
    request = actions.note_download(actor, request_id)
    if request.type not in EXPORTS:
        raise NotFound("Only an export has a report.")
    # The member keeps the file open for as long as it is read.
    with ZipFile(request.export_path) as archive:
        content = archive.open("report.html")
    policy = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
    return FileResponse(
        content,
        content_type="text/html; charset=utf-8",
        headers={"Content-Security-Policy": policy},
    )
