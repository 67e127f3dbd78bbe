from audit.registry import declare
from governance.forges import models

declare(
    models.Forge,
    workspace="workspace",
    nothing="id workspace agent kind url encrypted_token held_until called_at error is_refusing",
)
declare(
    models.CommitStatus,
    workspace="forge__workspace",
    nothing="id forge pull_request commit shows is_provisional failing_since",
)
