from audit.registry import declare
from governance.drift import models

declare(
    models.Distance, workspace="document__workspace", nothing="id document old new basis figures"
)
declare(
    models.Day,
    workspace="agent__workspace",
    nothing="id agent date runs tokens budget scores outcomes self_reported hits used records "
    "between_people judge_and_people",
)
declare(
    models.Watch,
    workspace="workspace",
    nothing="workspace leaf exported_leaf looked_at recounted_at held_until",
)
declare(
    models.Alarm,
    workspace="workspace",
    nothing="id workspace kind key agent document proposal figures raised_at acknowledged_by "
    "acknowledged_at cleared_at",
)
