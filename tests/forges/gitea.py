"""A real Gitea on loopback that contacts nothing, and clones of one repository on it."""

import os
import pwd
import secrets
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from tests.support.installation import CHECKOUT, Process
from tests.support.loopback import free_port

CONFIG = """\
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
LOCAL_ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[service]
DISABLE_REGISTRATION = true
[cron.update_checker]
ENABLED = false
[mailer]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
"""


class Gitea:
    def __init__(self, folder, url, token, password):
        self.folder, self.password = folder, password
        self.url = f"{url}/ann/shop"
        self.remote = self.url.replace("://", f"://ann:{token}@")
        self.http = httpx.Client(
            base_url=f"{url}/api/v1",
            headers={"Authorization": f"token {token}"},
            timeout=60,
            trust_env=False,
        )

    def answers(self):
        with suppress(httpx.TransportError):
            return self.http.get("/version").is_success

    def token(self, scope):
        body = {"name": scope, "scopes": [scope]}
        reply = self.http.post("/users/ann/tokens", json=body, auth=("ann", self.password))
        return reply.raise_for_status().json()["sha1"]

    def get(self, path):
        return self.http.get(f"/repos/ann/shop{path}").raise_for_status().json()

    def post(self, path, **body):
        return self.http.post(f"/repos/ann/shop{path}", json=body)

    def shell(self, clone, script, **variables):
        """Run a script that must succeed, as a job would, in a clone that is made if need be."""
        environment = _environment(self.folder) | variables
        if not (self.folder / clone).exists():
            command = ["git", "clone", "--quiet", self.remote, clone]
            subprocess.run(command, cwd=self.folder, env=environment, check=True)
        return _run(["bash", "-e", "-c", script], self.folder / clone, environment)


@contextmanager
def running(program, folder):
    """``folder`` is for the clones and the log."""
    folder.mkdir()
    (folder / ".gitconfig").write_text("[user]\nname = Ann\nemail = ann@example.org\n")
    with TemporaryDirectory() as home:
        port, config, owner = free_port(), Path(home, "app.ini"), {}
        config.write_text(CONFIG.format(port=port))
        if os.geteuid() == 0:
            # Gitea refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for each in (home, config):
                os.chown(each, nobody.pw_uid, nobody.pw_gid)
        command = [program, "--work-path", home, "--config", str(config)]
        environment = {"HOME": home, "PATH": f"{Path(program).parent}:{os.defpath}"}

        def operate(words):
            return _run([*command, *words.split()], home, environment, **owner)

        operate("migrate")
        password = secrets.token_hex(16)
        said = operate(
            "admin user create --username ann --email ann@example.org --access-token "
            f"--password {password} --must-change-password=false"
        )
        token = next(word for word in said.split() if len(word) == 40 and word.isalnum())
        gitea = Gitea(folder, f"http://127.0.0.1:{port}", token, password)
        process = Process([*command, "web"], folder / "gitea.log", environment, cwd=home, **owner)
        try:
            process.wait_until(gitea.answers, "Gitea to answer")
            shop = {"name": "shop", "private": True, "auto_init": True, "default_branch": "main"}
            gitea.http.post("/user/repos", json=shop).raise_for_status()
            yield gitea
        finally:
            gitea.http.close()
            process.stop()


def _environment(home):
    return {
        "HOME": str(home),
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PYTHONPATH": str(CHECKOUT / "client"),
        "GIT_CONFIG_NOSYSTEM": "1",
    }


def _run(command, folder, environment, **owner):
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120, **owner
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
