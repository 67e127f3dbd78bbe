"""Readings in Prometheus's text format."""

from collections.abc import Iterable

from governance.drift.metrics.gauges import DESCRIPTIONS, Reading

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


def as_text(readings: Iterable[Reading]) -> bytes:
    from prometheus_client import CollectorRegistry, Gauge, generate_latest

    registry = CollectorRegistry()
    gauges: dict[str, Gauge] = {}
    for name, value, attributes in readings:
        if name not in gauges:
            labels = map(_underscored, attributes)
            gauges[name] = Gauge(_underscored(name), DESCRIPTIONS[name], labels, registry=registry)
        gauges[name].labels(*attributes.values()).set(value)
    return generate_latest(registry)


def _underscored(name: str) -> str:
    return name.replace(".", "_")
