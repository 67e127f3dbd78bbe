from audit.registry import declare
from governance.importers import models

# Like the ledger's traces, a receipt's keyed digest is what keeps erased data from coming back.
declare(models.Receipt, workspace="workspace", nothing="id workspace digest proposal")
declare(
    models.Import,
    workspace="workspace",
    nothing="id workspace member agent is_shared total written created_at",
)
declare(
    models.WaitingRecord,
    workspace="upload__workspace",
    subject="subject",
    nothing="id upload subject digest kind source importance occurred_at expires_at",
    text="text origin",
    name="key thread",
    json="metadata relation",
)
