import pytest
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from prometheus_client.parser import text_string_to_metric_families

from governance.drift.metrics import otlp
from tests.drift.support import catch_up, grow, run_scored
from tests.support.loopback import StandIn
from tests.support.world import refusal

SHAPES = {"/v1/metrics": ExportMetricsServiceRequest, "/v1/logs": ExportLogsServiceRequest}


@pytest.fixture
def receiver(monkeypatch):
    """OTLP/HTTP, read with the protocol's own message definitions."""

    def take(call):
        if server.status == 200:
            server.taken.setdefault(call.path, []).append(SHAPES[call.path].FromString(call.raw))
        return server.status

    with StandIn(take) as server:
        server.taken, server.status = {}, 200
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.url)
        yield server


def attributes(point):
    return {
        each.key: getattr(each.value, each.value.WhichOneof("value")) for each in point.attributes
    }


def test_prometheus_reads_the_metrics(world, elsewhere, rules):
    odd = world.new_agent('a "quoted\\ name')
    elsewhere.document()
    grow(world, "- Mention zanzibar.")
    run_scored(odd, 0.25, query="zanzibar", subject="zanzibar")
    catch_up(world)
    response = world.viewer.get("/metrics", headers={"Accept": "text/plain;version=0.0.4"})
    found = {each.name: each.samples for each in text_string_to_metric_families(response.text)}
    [gdi], [score] = found["mnemogate_document_gdi"], found["mnemogate_agent_score"]
    assert gdi.value == world.viewer.read("/documents/rules/drift")["gdi"]
    assert gdi.labels["gen_ai_memory_store_id"] == rules["id"]
    assert (score.value, score.labels["agent"]) == (0.25, odd.holder.name)
    assert "zanzibar" not in response.text
    refusal(world.agent.get("/metrics"), 403)


def test_a_receiver_gets_gauges_and_each_outcome_once(world, rules, receiver):
    catch_up(world)
    otlp.export()
    run_scored(world.agent, 0.25, source="judge", query="zanzibar", subject="zanzibar")
    catch_up(world)
    receiver.status = 400
    otlp.export()
    receiver.status = 200
    otlp.export()
    otlp.export()

    metrics = receiver.taken["/v1/metrics"][-1].resource_metrics[0].scope_metrics[0].metrics
    [score] = next(m for m in metrics if m.name == "mnemogate.agent.score").gauge.data_points
    assert (score.as_double, attributes(score)["gen_ai.evaluation.name"]) == (0.25, "judge")
    [logs] = receiver.taken["/v1/logs"]
    [event] = logs.resource_logs[0].scope_logs[0].log_records
    assert event.event_name == "gen_ai.evaluation.result"
    assert attributes(event)["gen_ai.evaluation.score.value"] == 0.25
    assert "zanzibar" not in str(receiver.taken)


@pytest.mark.parametrize(
    "variable", [("OTEL_EXPORTER_OTLP_ENDPOINT", ""), ("OTEL_SDK_DISABLED", "true")]
)
def test_nothing_is_done_unless_it_is_asked_for(
    db, receiver, monkeypatch, django_assert_num_queries, variable
):
    monkeypatch.setenv(*variable)
    with django_assert_num_queries(0):
        otlp.export()
    assert receiver.taken == {}
