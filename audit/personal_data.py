from audit.models import Event
from audit.registry import declare

declare(
    Event,
    workspace="workspace",
    nothing="id workspace name at actor via target document correlation data",
)
