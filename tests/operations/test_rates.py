import secrets
import time
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.errors import TooFast
from memory.web import rate_limits
from tests.support.installation import REDIS_URL
from tests.support.world import refusal

PROPOSING = ("POST", "/api/v1/proposals")
READING = ("GET", "/api/v1/proposals")


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=time.monotonic())
    monkeypatch.setattr(rate_limits, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(rate_limits, "_redis_rests_until", 0.0)
    return clock


@pytest.fixture
def key(clock):
    return secrets.token_hex()


def test_the_defaults_allow_the_promised_burst_and_500_writes_a_second(key, clock):
    for call in [PROPOSING] * 200 + [READING] * 3_000:
        rate_limits.spend(key, *call)
    for _ in range(500 * 180):
        clock.now += 1 / 500
        rate_limits.spend(key, "POST", "/api/v1/records")


def test_a_key_past_its_rate_is_told_when_to_come_back(world, settings, clock):
    settings.RATES_PER_MINUTE = {"requests": 3, "proposals": 1}
    assert [world.agent.get("/status").status_code for _ in range(3)] == [200] * 3
    refused = world.agent.get("/status")
    assert "3 requests a minute" in refusal(refused, 429)
    assert (refused["Retry-After"], refused.json()["code"]) == ("20", "rate-limited")
    assert world.other_agent.get("/status").status_code == 200
    assert [world.agent.post("/proposals").status_code for _ in range(2)] == [400, 429]
    clock.now += 20
    assert [world.agent.get("/status").status_code for _ in range(2)] == [200, 429]


def test_counting_costs_no_query(world, settings):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            world.agent.read("/status")
        return len(captured)

    queries()
    counted = queries()
    settings.RATES_PER_MINUTE = {"requests": 0, "proposals": 0}
    assert queries() == counted


def test_with_redis_the_count_is_shared(services, settings, key):
    settings.REDIS_URL, settings.RATES_PER_MINUTE = REDIS_URL, {"requests": 2}
    for _ in range(2):
        rate_limits.spend(key, *READING)
        rate_limits._full_at.clear()  # as in another process
    with pytest.raises(TooFast) as refused:
        rate_limits.spend(key, *READING)
    assert 0 < int(refused.value.headers["Retry-After"]) <= 30


def test_without_redis_requests_go_on_and_readiness_is_degraded(
    world, settings, clock, client, closed_port
):
    settings.REDIS_URL = f"redis://127.0.0.1:{closed_port}"
    assert world.agent.get("/status").status_code == 200
    ready = client.get("/readyz")
    assert (ready.status_code, ready.json()["status"]) == (200, "degraded")
