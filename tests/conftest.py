import gc
import socket
from contextlib import ExitStack
from ipaddress import ip_network
from random import Random

import pytest
from hypothesis import settings

from governance.compliance import purge
from governance.proposals.oversight import sampling
from memory.web import outbound
from mnemogate.runtime.startup import loading
from tests.support.loopback import StandIn
from tests.support.world import World

pytest_plugins = [
    "tests.support.live",
    "tests.support.axe",
    "tests.support.markers",
    "tests.support.audit_guards",
    "tests.support.outside_calls",
    "tests.support.stack_room",
]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    gc.set_threshold(50_000)
    with loading():
        return (yield)


@pytest.fixture(autouse=True)
def _seeded_chance(monkeypatch):
    monkeypatch.setattr(sampling, "source", Random(0))


@pytest.fixture
def world(db):
    return World()


@pytest.fixture
def elsewhere(db):
    """Another workspace, which must see nothing of the first."""
    return World("elsewhere")


@pytest.fixture
def rules(world):
    return world.document()


@pytest.fixture
def contained(settings, tmp_path, monkeypatch):
    """A ledger and exports of the test's own, and no VACUUM, which its transaction rules out."""
    settings.DATA_FOLDER, settings.PURGE_HOURS = tmp_path, 0
    monkeypatch.setattr(purge, "rewrite", lambda: None)


@pytest.fixture
def serve(settings, monkeypatch):
    """Starts stand-ins on loopback, which the operator has allowed."""
    settings.PRIVATE_ENDPOINTS = [ip_network("127.0.0.1")]
    monkeypatch.setattr(outbound, "FIRST_PAUSE_SECONDS", 0.001)
    with ExitStack() as servers:
        yield lambda answer, tls=None: servers.enter_context(StandIn(answer, tls))


@pytest.fixture
def closed_port():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield closed.getsockname()[1]
