from audit.registry import declare
from memory.documents import models

declare(
    models.Document,
    workspace="workspace",
    nothing="id workspace kind owner subject version baseline stamp encoding created_at "
    "updated_at retired_at trial",
    subject="subject",
    name="name path",
)
declare(
    models.Document.agents.through, workspace="document__workspace", nothing="id document agent"
)
declare(
    models.DocumentGrant,
    workspace="content_object__workspace",
    nothing="id permission user content_object",
)
declare(
    models.Version,
    workspace="document__workspace",
    nothing="id document number parent layout source author created_at",
)
declare(
    models.Entry,
    workspace="document__workspace",
    subject="document__subject",
    nothing="id document locked restricted revoked_at",
    text="revocation_reason",
)
declare(
    models.EntryRevision,
    workspace="entry__document__workspace",
    nothing="id entry version encoding executable",
    subject="entry__document__subject",
    text="body",
    name="path",
    bytes="blob",
    derived="digest_key digest",
)
declare(
    models.Trial,
    workspace="document__workspace",
    nothing="id document candidate updated_candidate terms key started_at ends_at ended_at ending",
)
declare(
    models.Assignment,
    workspace="trial__document__workspace",
    nothing="id trial run arm updated_candidate",
)
