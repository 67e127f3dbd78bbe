import logging

from governance.drift import refresh
from governance.drift.metrics import otlp
from memory import embedder
from memory.jobs.registry import Service, routine
from memory.workspaces.models import Workspace

logger = logging.getLogger(__name__)

#: A look counts each busy agent's whole day again. This keeps that to a tenth of the time.
SPACING = 10


@routine(
    "drift.watch", seconds=10, calls=lambda: Service.EMBEDDER if embedder.is_outside() else None
)
def watch() -> None:
    for workspace in Workspace.objects.all():
        try:
            refresh.catch_up(workspace, spacing=SPACING)
        except Exception:
            # One workspace's trouble must not silence the alarms of the others.
            if Workspace.objects.filter(id=workspace.id).exists():
                logger.exception("The alarms of %s could not be brought up to date.", workspace.id)


@routine("drift.export", seconds=60, calls=Service.TELEMETRY)
def export() -> None:
    otlp.export()
