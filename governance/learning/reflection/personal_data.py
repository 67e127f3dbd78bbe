from audit.registry import declare
from governance.learning.reflection import models

declare(models.Schedule, workspace="agent__workspace", nothing="id agent hours due_at")
declare(
    models.Reflection,
    workspace="agent__workspace",
    nothing="id agent started_by correlation status detail records discarded created_at",
)
declare(
    models.Drafted,
    workspace="proposal__workspace",
    nothing="id reflection proposal origin attempts",
)
declare(models.Reading, workspace="episode__workspace", nothing="id episode task is_missed")
