import os
import re
import signal
import stat
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.processes.holding import Hold
from tests.support.forms import submit, use_sign_in_link
from tests.support.installation import wait_for
from tests.support.world import RULES, ok

STOP_SECONDS = 20


@pytest.mark.one_database
def test_only_the_first_start_makes_a_sample_and_prints_a_way_in(blank):
    installation = blank
    welcome = installation.start("--sample").server.output
    url, http = installation.url, installation.http
    assert url.startswith("http://127.0.0.1:")
    link = re.search(rf"{url}/sign-in/\S+", welcome)[0]
    bearer = {"Authorization": "Bearer " + re.search(r"mgk_\S+", welcome)[0]}

    home = use_sign_in_link(http, link)
    assert home.url.path.startswith("/w/sample/")
    assert "sample data" in home.text.lower()
    assert http.get(link).status_code == 404
    assert "DEBUG" not in http.get(f"{url}/no-such-page").text
    proposals = ok(http.get(f"{url}/api/v1/proposals", headers=bearer))["results"]
    assert proposals

    installation.server.stop()
    installation.start_server("--sample")
    assert not re.search("mgk_|/sign-in/", installation.server.output)
    again = ok(http.get(f"{url}/api/v1/proposals", headers=bearer))["results"]
    assert [each["id"] for each in again] == [each["id"] for each in proposals]
    assert http.get(home.url).status_code == 200, "the secret key, and so the session, must last"


def test_the_data_folder_and_its_secrets_are_private(server):
    assert len((server.data / "secret-key").read_text()) >= 50
    for path in [server.data, server.data / "secret-key", *server.data.glob("*.sqlite3*")]:
        assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO), path


def test_the_sweeper_picks_up_the_jobs_of_a_command(server, tmp_path):
    team = server.team()
    team.agent("support")
    person = team.person("reviewer")
    rulebook = tmp_path / "AGENTS.md"
    rulebook.write_text(RULES)
    imported = server.json(
        "import", rulebook, "--workspace", team.slug, "--as", person.name, "--agent", "support"
    )
    assert person.settled({"id": imported["proposals"][0]})["status"] == "pending"


def test_sigterm_lets_a_running_job_finish_and_then_stops(installation):
    hold = Hold(installation)
    agent = installation.start().team().agent()
    hold.begin()
    proposal = agent.submit("rules", kind="rulebook", text=RULES)
    hold.wait_for_a_job()

    processes = {installation.server, installation.worker}
    for process in processes:
        process.terminate()
    wait_for(lambda: not installation.answers(), "the server to stop listening", STOP_SECONDS)
    hold.end()
    for process in processes:
        assert process.wait(STOP_SECONDS) == 0
        assert not re.search("Traceback|ERROR", process.output), process.output

    installation.start_server()
    checks = agent.read(f"/proposals/{proposal['id']}")["checks"]
    assert {check["verifier"]: check["status"] for check in checks}["holding"] == "passed"


def threads_of(pid):
    """The main thread comes first."""
    return sorted((int(each.name) for each in Path(f"/proc/{pid}/task").iterdir()), key=pid.__ne__)


def terminate_through_another_thread(pid):
    """Linux offers a signal first to the thread whose id it was sent to."""
    os.kill(threads_of(pid)[1], signal.SIGTERM)


@pytest.mark.one_database
@pytest.mark.skipif(sys.platform != "linux", reason="finds threads in /proc")
def test_sigterm_is_obeyed_whichever_thread_it_lands_on(installation):
    server = installation.start().server
    children = Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split()
    [serving] = [pid for pid in map(int, children) if len(threads_of(pid)) > 1]

    terminate_through_another_thread(serving)
    wait_for(lambda: not Path(f"/proc/{serving}").exists(), "it to stop serving", STOP_SECONDS)
    server.wait_until(installation.answers, "another process to take its place")

    terminate_through_another_thread(server.pid)
    assert server.wait(STOP_SECONDS) == 0


def assert_one_message(done, words):
    assert done.returncode != 0
    assert done.stdout == ""
    assert words in done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr


def test_a_taken_port_gives_one_clear_message(server):
    address = (server.data / "address").read_text()
    done = server.run("serve", "--port", urlsplit(server.url).port)
    assert_one_message(done, "Try another --port")
    assert (server.data / "address").read_text() == address


@pytest.mark.parametrize("command", [["purge"], ["migrate"]], ids=["purge", "migrate"])
def test_an_unreachable_database_gives_a_command_one_clear_message(server, closed_port, command):
    url = f"postgres://nobody@127.0.0.1:{closed_port}/nothing"
    done = server.run(*command, DATABASE_URL=url)
    assert_one_message(done, "Connection refused")


@pytest.mark.parametrize("name", ["DATABASE_URL", "REDIS_URL"])
def test_an_address_of_the_wrong_kind_gives_one_clear_message(server, name):
    assert_one_message(server.run("worker", **{name: "wrong://"}), f"{name} must start with")


def test_several_processes_need_redis(server):
    done = server.run("serve", "--port", 0, "--processes", 2, REDIS_URL="")
    assert_one_message(done, "REDIS_URL")


@pytest.mark.one_database
def test_an_empty_server_prints_the_link_that_sets_it_up(installation):
    [link] = re.findall(r"http\S+/set-up/\S+", installation.start().server.output)
    form = {"name": "Acme", "username": "ann", "password": "a long way round the hill"}
    assert submit(installation.http, link, **form).url.path == "/w/acme/start"
