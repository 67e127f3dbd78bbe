import json
import re
import subprocess
import sys

import pytest

from memory import limits
from tests.operations.past_limits import CASES
from tests.support.installation import CHECKOUT
from tests.support.world import ok, refusal

LIMITS = {name: n for name, n in vars(limits).items() if name.isupper() and name[1:] != "IB"}


def as_written(name):
    return f"{LIMITS[name] // limits.MIB} MiB" if name.endswith("_BYTES") else f"{LIMITS[name]:,}"


def test_the_manual_states_every_limit():
    page = (CHECKOUT / "docs/reference/limits.md").read_text()
    stated = dict(re.findall(r"^\| `([A-Z_]+)` \| ([\d,]+(?: MiB)?)", page, re.MULTILINE))
    assert stated == {name: as_written(name) for name in LIMITS}


def test_every_limit_is_tried():
    # These are tried in test_fairness.py and tests/incidents: no input alone is past them.
    assert {name for name, _, _ in CASES} == LIMITS.keys() - {"OPEN_REQUESTS", "INCIDENT_ITEMS"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
def test_each_refuses_under_a_cap_on_memory_and_time(installation):
    own = {"DJANGO_SETTINGS_MODULE": "mnemogate.settings", "MNEMOGATE_HOSTS": "testserver"}
    done = subprocess.run(
        [sys.executable, "-m", "tests.operations.past_limits"],
        env=installation.environment | own,
        cwd=CHECKOUT,
        capture_output=True,
        text=True,
    )
    print(done.stdout)
    assert done.returncode == 0, done.stderr[-2000:]
    refusals = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(refusals) == len(CASES)
    for name, what, _, detail in refusals:
        assert as_written(name).replace(",", "") in detail.replace(",", ""), (name, what)


def test_commas_in_a_text_are_not_values(world):
    body = {"base64": "", "label": '\\",' * limits.JSON_VALUES}
    run = ok(world.agent.post("/runs"))["id"]
    assert "A label" in world.agent.post(f"/runs/{run}/checkpoints", body).json()["detail"]


def test_a_list_in_a_batch_stops_at_its_first_fault(world):
    record = {"kind": "fact", "text": "A.", "derived_from": ["a", *[0] * 999]}
    detail = refusal(world.agent.post("/records/batch", {"records": [record]}), 400)
    assert detail == "records/0/derived_from/1: Not a valid string."
