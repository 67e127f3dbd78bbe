from audit.registry import declare
from governance.compliance import models

declare(
    models.SubjectRequest,
    workspace="workspace",
    nothing="id workspace subject type status received_on due_on excluded accepted officer phase "
    "done total result turn salt created_at searched_at completed_at ends_at",
    text="reference detail extension_reason identity_note",
    copy="corrections withheld",
    derived="traces offers",
)
declare(
    models.Item,
    workspace="request__workspace",
    nothing="id request key group model row why identifiers owner may_be_namesake included "
    "undecided outcome",
)
declare(
    models.Redaction,
    workspace="workspace",
    nothing="id workspace target officer created_at",
    text="reason",
)
declare(models.Purge, nothing="id workspace requested_at done_at")
declare(
    models.Disclosure,
    workspace="workspace",
    nothing="id workspace source purpose created_at",
    text="recipient",
)
declare(
    models.DisclosedRecord,
    workspace="disclosure__workspace",
    nothing="id disclosure record subject created_at",
)
declare(
    models.Hold,
    workspace="subject__workspace",
    nothing="id subject placed_by placed_at lifted_at",
    text="reason",
)
