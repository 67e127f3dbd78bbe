import re
import secrets
import subprocess

from tests.support.loopback import free_port

BEHIND_A_PROXY = {
    "MNEMOGATE_URL": "https://memory.example.com",
    "MNEMOGATE_PROXIES": "1",
    "MNEMOGATE_SECRET_KEY": secrets.token_hex(32),
}


def test_djangos_deployment_checks_pass(server):
    done = server.run("check", "--deploy", "--fail-level", "WARNING", **BEHIND_A_PROXY)
    assert done.returncode == 0, done.stderr


def test_it_answers_once_it_has_said_so_and_insists_on_tls(installation):
    installation.environment |= BEHIND_A_PROXY
    port = free_port()
    command = [*installation.command, "serve", "--port", str(port)]
    with subprocess.Popen(command, env=installation.environment, stdout=subprocess.PIPE) as server:
        try:
            assert any(b"Mnemogate is at" in line for line in server.stdout)
            url, get = f"http://127.0.0.1:{port}", installation.http.get
            plain = get(f"{url}/sign-in")
            secure = get(f"{url}/sign-in", headers={"X-Forwarded-Proto": "https"})
            probes = [get(f"{url}/{name}").status_code for name in ("healthz", "readyz")]
        finally:
            server.terminate()
    assert plain.headers["Location"] == "https://memory.example.com/sign-in"
    assert secure.headers["Strict-Transport-Security"] == "max-age=31536000"
    assert "Secure" in secure.headers["Set-Cookie"]
    assert not re.search(r"unsafe|\*|https?:", secure.headers["Content-Security-Policy"])
    assert probes == [200, 200]
