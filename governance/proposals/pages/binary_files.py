"""A proposal's binary files, so that a reviewer can look at what no verifier can read."""

from pathlib import PurePosixPath

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from governance.proposals import selectors
from governance.proposals.models import StoredChange
from memory.documents.models import EntryRevision
from memory.errors import NotFound
from memory.web.images import image_type
from memory.workspaces.pages.base import PageRequest, page


@page()
def file(request: PageRequest, proposal_id: str, revision_id: str) -> HttpResponse:
    """A file that it proposes, or the one that it replaces."""
    proposal = selectors.proposal(request.actor, proposal_id)
    proposed = StoredChange.objects.filter(revision__proposal=proposal, entry_revision=revision_id)
    replaced = EntryRevision.objects.filter(entry__document=proposal.document_id, id=revision_id)
    found = proposed.first() or replaced.first()
    if found is None or found.blob is None:
        raise NotFound("This proposal has no such binary file.")
    data, name = bytes(found.blob), PurePosixPath(found.path).name
    response = HttpResponse(data, content_type=image_type(data) or "application/octet-stream")
    response["Content-Disposition"] = content_disposition_header(True, name) or "attachment"
    return response
