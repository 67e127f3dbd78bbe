import json
import subprocess
import sys

import pytest

from tests.installation import CHECKOUT, PATIENCE_SECONDS
from tests.upgrades import folders


def as_much_as(old, new):
    """Today's reply, less the fields that have been added since."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: as_much_as(old[name], new[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_much_as, old, new))
    return new


def test_a_data_folder_and_a_schema_are_kept():
    assert {"0.1.0.zip", "0.1.0.openapi.json"} <= {path.name for path in folders.KEPT.iterdir()}


@pytest.mark.parametrize("path", sorted(folders.KEPT.glob("*.zip")), ids=lambda path: path.stem)
def test_an_earlier_data_folder_answers_as_it_did_and_takes_changes(path, tmp_path):
    folder, then = folders.unpack(path, tmp_path)
    done = subprocess.run(
        [sys.executable, "-m", "tests.upgrades.asking"],
        cwd=CHECKOUT,
        env=folders.environment(folder),
        input=json.dumps(then["keys"]),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert done.returncode == 0, done.stderr
    now = json.loads(done.stdout)
    assert as_much_as(then["answers"], now["answers"]) == then["answers"]
    assert now["answers"]["search"][0]["text"] == "Ann Lee likes tea ☕."
    assert now["answers"]["erased"]["results"] == []
    assert now["version"] == then["answers"]["documents"][0]["version"] + 1
    assert [each["faults"] for each in now["audits"]] == [[], []]
