import io

from django.http import FileResponse

from governance.compliance.models import EXPORTS
from governance.compliance.rights import actions, receipts
from memory.workspaces.actors import Actor


def download(actor: Actor, request_id: str) -> FileResponse:
    """The export, streamed from the disk, or the erasure's receipt."""
    request = actions.note_download(actor, request_id)
    is_export = request.type in EXPORTS
    content = request.export_path.open("rb") if is_export else io.BytesIO(receipts.as_zip(request))
    name = f"{request.type}{'' if is_export else '-receipt'}-{request.id}.zip"
    return FileResponse(content, as_attachment=True, filename=name, content_type="application/zip")
