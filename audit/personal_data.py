from audit.models import Event, HashBlock, Log, Segment
from audit.registry import declare

declare(
    Event,
    workspace="workspace",
    nothing="id workspace name at actor via target document correlation data leaf former_id",
)
declare(Log, workspace="workspace", nothing="workspace checkpoint sealed_at")
declare(HashBlock, workspace="workspace", nothing="id workspace number hashes")
declare(Segment, workspace="workspace", nothing="id workspace start end name")
