"""Sending readings and outcomes over OTLP/HTTP, if the standard variables name a receiver."""

import os
from typing import TYPE_CHECKING

from audit.models import Event
from governance.drift import refresh
from governance.drift.metrics import gauges
from governance.drift.models import Watch
from memory.runs.events import OUTCOME_REPORTED
from memory.runs.models import Outcome
from memory.workspaces.actors import Actor
from memory.workspaces.models import Workspace

if TYPE_CHECKING:
    from opentelemetry.sdk.resources import Resource

#: Audit events to a request, which keeps it under a receiver's usual limit on size.
BATCH = 2_000


def export() -> None:
    if _is_wanted("METRICS"):
        _send_readings()
    if _is_wanted("LOGS"):
        for watch in Watch.objects.select_related("workspace"):
            if not _send_outcomes(watch):
                break


def _is_wanted(signal: str) -> bool:
    given = os.environ.get
    if (
        given("OTEL_SDK_DISABLED", "").lower() == "true"
        or given(f"OTEL_{signal}_EXPORTER") == "none"
    ):
        return False
    return bool(
        given(f"OTEL_EXPORTER_OTLP_{signal}_ENDPOINT") or given("OTEL_EXPORTER_OTLP_ENDPOINT")
    )


def _resource() -> "Resource":
    from opentelemetry.sdk.resources import Resource

    return Resource.create({"service.name": os.environ.get("OTEL_SERVICE_NAME") or "mnemogate"})


def _send_readings() -> None:
    """A provider for each round, so that the series of what was deleted end with it."""
    from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
    from opentelemetry.sdk.metrics import MeterProvider
    from opentelemetry.sdk.metrics.export import InMemoryMetricReader

    reader = InMemoryMetricReader()
    provider = MeterProvider([reader], _resource(), shutdown_on_exit=False)
    meter = provider.get_meter("mnemogate")
    instruments = {
        name: meter.create_gauge(name, description=text)
        for name, text in gauges.DESCRIPTIONS.items()
    }
    for workspace in Workspace.objects.all():
        for name, value, attributes in gauges.readings(Actor.system(workspace)):
            instruments[name].set(float(value), attributes)
    if data := reader.get_metrics_data():
        exporter = OTLPMetricExporter()
        exporter.export(data)
        exporter.shutdown()
    provider.shutdown()


def _send_outcomes(watch: Watch) -> bool:
    """From where the last round stopped, or at first from now. Did the receiver take them all?"""
    row, end = Watch.objects.filter(pk=watch.pk), refresh.next_leaf(watch.workspace)
    if watch.exported_leaf is None:
        row.filter(exported_leaf=None).update(exported_leaf=end)
        return True
    reports = Event.objects.filter(workspace=watch.pk, name=OUTCOME_REPORTED.name)
    for start in range(watch.exported_leaf, end, BATCH):
        stop = min(end, start + BATCH)
        # Taken before it is sent, since every worker runs this.
        if not row.filter(exported_leaf=start).update(exported_leaf=stop):
            break
        told = reports.filter(leaf__gte=start, leaf__lt=stop).values_list("data", flat=True)
        if not _send_events(watch.pk, [data["outcome"] for data in told]):
            row.update(exported_leaf=start)
            return False
    return True


def _send_events(workspace_id: str, outcome_ids: list[str]) -> bool:
    from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
    from opentelemetry.sdk.logs import LoggerProvider
    from opentelemetry.sdk.logs.export import (
        InMemoryLogRecordExporter,
        LogRecordExportResult,
        SimpleLogRecordProcessor,
    )

    outcomes = Outcome.objects.filter(id__in=outcome_ids, run__restricted=False).order_by("id")
    rows = list(outcomes.values_list("reported_at", "source", "score", "reporter", "run__agent"))
    if not rows:
        return True
    made = InMemoryLogRecordExporter()
    provider = LoggerProvider(_resource(), shutdown_on_exit=False)
    provider.add_log_record_processor(SimpleLogRecordProcessor(made))
    logger = provider.get_logger("mnemogate")
    # With no run's id, nothing that leaves can be tied to a subject who is later erased.
    for at, source, score, reporter, agent in rows:
        logger.emit(
            event_name=gauges.EVALUATED,
            timestamp=int(at.timestamp() * 1e9),
            attributes={
                gauges.EVALUATION: source,
                gauges.SCORE: score,
                gauges.STORE: agent,
                gauges.WORKSPACE: workspace_id,
                "mnemogate.self_reported": reporter == agent,
            },
        )
    exporter = OTLPLogExporter()
    result = exporter.export(made.get_finished_logs())
    exporter.shutdown()
    return result is LogRecordExportResult.SUCCESS
