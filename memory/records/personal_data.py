from audit.registry import declare
from memory.records import models

declare(models.Scope, workspace="agent__workspace", nothing="id agent subject clock stamp")
declare(
    models.Record,
    workspace="workspace",
    nothing="id workspace scope number changed kind status hold restricted contained author run "
    "source trust is_echo is_restored importance repeats created_at occurred_at expires_at "
    "live_from live_until decided_by embedder",
    subject="scope__subject",
    text="text head predicate tail origin reason",
    name="key thread",
    json="metadata",
    derived="fingerprint terms vector",
)
declare(models.Derivation, workspace="record__workspace", nothing="id record origin")
declare(models.Gap, workspace="record__workspace", nothing="id record since until")
declare(models.Containment, workspace="record__workspace", nothing="id incident record")
declare(
    models.Embargo,
    workspace="workspace",
    nothing="id workspace incident run digest length agent subject",
)
