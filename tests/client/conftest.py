import os
import sys
from itertools import count

import pytest
from mnemogate_client import Client

from tests.client.proxy import Proxy
from tests.support.installation import CHECKOUT

_numbers = count()


@pytest.fixture(scope="session")
def team(server):
    return server.team()


@pytest.fixture
def agent(team):
    """A new agent, which has no memory yet."""
    return team.agent(f"agent-{next(_numbers)}")


@pytest.fixture
def memory(server, agent):
    with Client(server.url, agent.key) as client:
        yield client


@pytest.fixture
def proxy(server):
    with Proxy(server.url) as running:
        yield running


@pytest.fixture
def dropped():
    return []


@pytest.fixture
def hardy(proxy, agent, dropped):
    """A client with fallback, whose way to the server can be cut."""
    with Client(
        proxy.url, agent.key, timeout=30, retries=0, fallback=True, on_dropped=dropped.append
    ) as client:
        yield client


@pytest.fixture
def approve(team):
    def approve(proposal_id):
        assert team.approve({"id": proposal_id})["status"] == "applied"

    return approve


@pytest.fixture
def configured(server, agent, monkeypatch, tmp_path_factory):
    """The environment of someone who has installed the client and set its two variables."""
    command = tmp_path_factory.mktemp("bin") / "mnemogate-client"
    command.write_text(
        f'#!/bin/sh\nexport PYTHONPATH="{CHECKOUT}/client"\n'
        f'exec "{sys.executable}" -m mnemogate_client "$@"\n'
    )
    command.chmod(0o755)
    monkeypatch.setenv("PATH", str(command.parent), prepend=os.pathsep)
    monkeypatch.setenv("MNEMOGATE_URL", server.url)
    monkeypatch.setenv("MNEMOGATE_KEY", agent.key)
