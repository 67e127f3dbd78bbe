"""The installed package, away from the checkout. Run it with ``pytest -m packaging``."""

import re
import subprocess
import sys
import venv

import pytest

from tests.support.forms import use_sign_in_link
from tests.support.installation import CHECKOUT

pytestmark = pytest.mark.services


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


def assert_serves_the_sample(installation):
    installation.start_server("--sample")
    link = re.search(r"http\S+/sign-in/\S+", installation.server.output)[0]
    home = use_sign_in_link(installation.http, link).url
    for address in (home, f"{installation.url}/api/v1/docs"):
        page = installation.http.get(address, follow_redirects=True).raise_for_status()
        assets = re.findall(r'"(/static/[^"#]+)', page.text)
        assert {".css", ".js"} <= {asset[asset.rindex(".") :] for asset in assets}
        for asset in set(assets):
            installation.http.get(installation.url + asset).raise_for_status()
    installation.server.stop()


@pytest.mark.packaging
def test_a_wheel_and_an_install_from_git_each_serve_pages_and_static_files(blank, tmp_path):
    """One test, so that the dependencies are installed once: only those that are declared."""
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    python = ["--python", environment / "bin/python"]
    pinned = ["--constraint", CHECKOUT / "constraints.txt"]
    blank.command = [str(environment / "bin/mnemogate")]
    for name in ("PYTHONPATH", "DATABASE_URL", "REDIS_URL"):
        blank.environment.pop(name, None)

    pip("wheel", "--no-deps", "--wheel-dir", tmp_path, CHECKOUT)
    [wheel] = tmp_path.glob("*.whl")
    # uv, if it made the tests' own environment, has every dependency unpacked already.
    uv = [sys.executable, "-m", "uv", "pip", "install", "--quiet", *python, *pinned, wheel]
    if subprocess.run(uv).returncode:
        pip(*python, "install", "--no-compile", *pinned, wheel)
    assert_serves_the_sample(blank)

    pip(*python, "uninstall", "--yes", "mnemogate")
    pip(*python, "install", "--no-compile", *pinned, f"git+{CHECKOUT.as_uri()}")
    blank.environment["MNEMOGATE_DATA"] = str(tmp_path / "other-data")
    assert_serves_the_sample(blank)
