"""No container is started: the file is resolved by Compose, and its commands run as processes."""

import json
import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.installation import CHECKOUT, DATABASE_URL, REDIS_URL, Process
from tests.support.live import missing
from tests.support.loopback import free_port
from tests.support.world import RULES

pytestmark = pytest.mark.services

REQUIRED = {
    "POSTGRES_PASSWORD": secrets.token_hex(16),
    "REDIS_PASSWORD": secrets.token_hex(16),
    "MNEMOGATE_SECRET_KEY": secrets.token_hex(32),
    "MNEMOGATE_URL": "http://localhost:8000",
}
RUNNING = ("web", "worker", "beat")


@pytest.fixture
def compose(tmp_path):
    program = os.environ.get("TEST_COMPOSE") or missing("TEST_COMPOSE (see .ci/services)")
    # A copy, so that a developer's own .env plays no part.
    folder = tmp_path / "docker"
    folder.mkdir()
    shutil.copy(CHECKOUT / "docker/compose.yaml", folder)

    def config(variables):
        (folder / ".env").write_text("".join(f"{k}={v}\n" for k, v in variables.items()))
        command = [program, "config", "--format", "json"]
        environment = {"HOME": str(folder), "PATH": os.defpath}
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    return config


@pytest.mark.parametrize("name", REQUIRED)
def test_no_secret_has_a_default(compose, name):
    done = compose(REQUIRED | {name: ""})
    assert done.returncode != 0
    assert name in done.stderr


def test_only_the_web_is_published_and_all_wait_for_one_migration(compose):
    done = compose(REQUIRED)
    assert (done.returncode, done.stderr) == (0, "")
    services = json.loads(done.stdout)["services"]
    ports = [(name, p["host_ip"]) for name, each in services.items() for p in each.get("ports", [])]
    assert ports == [("web", "127.0.0.1")]
    assert [name for name, each in services.items() if "healthcheck" not in each] == ["migrate"]
    for each in map(services.get, RUNNING):
        assert each["depends_on"]["migrate"]["condition"] == "service_completed_successfully"
        assert [(v["source"], v["target"]) for v in each["volumes"]] == [("data", "/data")]


class Host:
    """Stands in for the containers: their addresses and /tmp become this test's own."""

    def __init__(self, installation, services):
        self.installation, self.services = installation, services
        port = free_port()
        installation.url = f"http://127.0.0.1:{port}"
        own = installation.environment
        self.swaps = {
            services["web"]["environment"]["DATABASE_URL"]: own["DATABASE_URL"],
            services["web"]["environment"]["REDIS_URL"]: own["REDIS_URL"],
            REQUIRED["REDIS_PASSWORD"]: urlsplit(REDIS_URL).password or "",
        }
        self.ports = {
            "web": ("8000", str(port)),
            "postgres": ("127.0.0.1:5432", urlsplit(DATABASE_URL).netloc.rpartition("@")[2]),
            "redis": ("127.0.0.1:6379", urlsplit(REDIS_URL).netloc.rpartition("@")[2]),
        }

    def command(self, name, words):
        words = [word.replace("0.0.0.0", "127.0.0.1") for word in words]
        words = [word.replace(*self.ports.get(name, ("", ""))) for word in words]
        return [word.replace("/tmp/", f"{self.installation.folder}/") for word in words]

    def environment(self, name):
        given = {k: self.swaps.get(v, v) for k, v in self.services[name]["environment"].items()}
        # .ci/services keeps Compose in a folder beside the servers' programs.
        servers = Path(os.environ["TEST_COMPOSE"]).parents[2] / "bin"
        path = os.pathsep.join([str(Path(sys.executable).parent), str(servers), os.environ["PATH"]])
        return self.installation.environment | given | {"PATH": path}

    def start(self, name):
        command = self.command(name, self.services[name]["command"])
        process = Process(command, self.installation.folder / f"{name}.log", self.environment(name))
        self.installation.cleanup.callback(process.stop)
        return process

    def is_healthy(self, name):
        form, *words = self.command(name, self.services[name]["healthcheck"]["test"])
        command = ["sh", "-c", *words] if form == "CMD-SHELL" else words
        return not subprocess.run(
            command, env=self.environment(name), capture_output=True
        ).returncode


def test_its_commands_and_health_checks_work(services, compose, installation):
    host = Host(installation, json.loads(compose(REQUIRED).stdout)["services"])
    assert host.is_healthy("postgres")
    assert host.is_healthy("redis")
    assert not any(map(host.is_healthy, RUNNING))
    migration = host.start("migrate")
    assert migration.wait(90) == 0, migration.output

    processes = {name: host.start(name) for name in RUNNING}
    for name, process in processes.items():
        process.wait_until(lambda name=name: host.is_healthy(name), f"{name} to be healthy")
    agent = installation.team().agent()
    proposal = agent.submit("rules", kind="rulebook", text=RULES)
    assert agent.settled(proposal)["status"] == "pending"
    examined = installation.json("doctor")
    assert examined["healthy"], examined

    for process in processes.values():
        process.terminate()
    for process in processes.values():
        assert process.wait(20) == 0, process.output
    lines = [json.loads(line) for line in processes["web"].output.splitlines() if line[:1] == "{"]
    assert "/api/v1/proposals" in {line.get("route") for line in lines}
    assert agent.key not in processes["web"].output
