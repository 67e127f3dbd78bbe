from audit.registry import declare
from memory.runs import models

declare(
    models.Run,
    workspace="workspace",
    nothing="id workspace agent subject budget tokens omitted trust resumed restricted "
    "handed_to created_at active_at ended_at",
    subject="subject",
    text="query summary",
    json="metadata scratchpad window",
)
declare(models.ServedVersion, workspace="run__workspace", nothing="id run document version opened")
declare(
    models.ServedRecord,
    workspace="run__workspace",
    nothing="id run record explanation date start end",
)
declare(
    models.Checkpoint,
    workspace="run__workspace",
    subject="run__subject",
    nothing="id run restricted created_at",
    text="label",
    bytes="data",
)
declare(
    models.ThreadPart,
    workspace="checkpoint__run__workspace",
    subject="checkpoint__run__subject",
    nothing="id checkpoint",
    name="thread namespace step name",
)
declare(
    models.Outcome,
    workspace="run__workspace",
    subject="run__subject",
    nothing="id run source reporter score used reported_at",
)
