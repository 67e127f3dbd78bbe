from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from governance.compliance.json_ld.graph import as_json_ld, file_name
from memory.documents import selectors
from memory.web.pagination import whole_number
from memory.workspaces.actors import Actor
from memory.workspaces.api.base import FileView
from memory.workspaces.pages.base import PageRequest, page

MEDIA_TYPE = "application/ld+json"


class ProvenanceView(FileView):
    @extend_schema(
        summary="Export a document with its provenance, as JSON-LD with W3C PROV",
        parameters=[OpenApiParameter("version", int, description="By default, the live one.")],
        responses={(200, MEDIA_TYPE): OpenApiTypes.OBJECT},
    )
    def get(self, request: Request, document: str) -> HttpResponse:
        return _attachment(self.actor, document, request.query_params.get("version"))


@page()
def download(request: PageRequest, document_id: str) -> HttpResponse:
    return _attachment(request.actor, document_id, request.GET.get("version"))


def _attachment(actor: Actor, reference: str, version: str | None) -> HttpResponse:
    document = selectors.document(actor, reference, with_retired=True)
    content = as_json_ld(actor, document, whole_number(version, "version"))
    disposition = content_disposition_header(True, file_name(document))
    return HttpResponse(content, MEDIA_TYPE, headers={"Content-Disposition": disposition})
