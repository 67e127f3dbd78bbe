from audit.registry import declare
from governance.evaluation import models

# Rewriting part of an address would send memory to another host.
declare(
    models.Endpoint,
    workspace="workspace",
    nothing="id workspace use provider url model encrypted_secret seconds updated_at",
)
declare(models.TokenUse, workspace="workspace", nothing="id workspace month tokens")
declare(
    models.Measurement,
    workspace="workspace",
    nothing="id workspace judge status total results tokens is_unfit created_at",
    text="detail",
)
declare(
    models.Case,
    workspace="agent__workspace",
    nothing="id agent held_out created_at",
    text="input must_say must_not_say must_remember must_not_remember",
)
declare(
    models.CheckKey,
    workspace="workspace",
    nothing="id workspace name secret_hash last_four created_at expires_at revoked_at last_used_at",
    name="document",
)
