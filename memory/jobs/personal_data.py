from audit.registry import declare
from memory.jobs.models import Job

declare(
    Job,
    workspace="workspace",
    nothing="id workspace lane name arguments attempts outages unfinished due_at held_until",
)
