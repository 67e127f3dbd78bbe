import json
import secrets
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.installation import CHECKOUT, PATIENCE_SECONDS, new_database
from tests.upgrades import folders


def as_much_as(old, new):
    """Today's reply, less the fields that have been added since."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: as_much_as(old[name], new[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_much_as, old, new))
    return new


def answers_as_it_did_and_takes_changes(then, environment):
    done = subprocess.run(
        [sys.executable, "-m", "tests.upgrades.asking"],
        cwd=CHECKOUT,
        env=environment,
        input=json.dumps(then),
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
    assert now["signed in"] or "cookie" not in then


@pytest.mark.parametrize("release", folders.RELEASES)
def test_an_earlier_data_folder(release, tmp_path):
    folder, then = folders.unpack(folders.KEPT / f"{release}.zip", tmp_path)
    answers_as_it_did_and_takes_changes(then, folders.environment(folder))


@pytest.mark.parametrize("release", folders.RELEASES)
def test_an_earlier_postgresql_database(release, tmp_path, services):
    with new_database(f"mnemogate_kept_{secrets.token_hex(6)}") as url:
        folder, then = folders.unpack(folders.KEPT / f"{release}.postgresql.zip", tmp_path, url)
        environment = folders.environment(folder, url)
        subprocess.run(
            [sys.executable, CHECKOUT / "manage.py", "migrate"], env=environment, check=True
        )
        answers_as_it_did_and_takes_changes(then, environment)


def test_a_legal_hold_of_the_first_release_stands(tmp_path):
    folder, _ = folders.unpack(folders.KEPT / "0.1.0.zip", tmp_path)
    with closing(sqlite3.connect(folder / folders.DATABASE)) as database:
        with database:
            database.execute(
                "UPDATE workspaces_subject SET held_at = created_at, hold_reason = 'A court order.'"
                " WHERE external_id = 'cust-ann'"
            )
        migrate = [sys.executable, CHECKOUT / "manage.py", "migrate"]
        subprocess.run(migrate, env=folders.environment(folder), check=True)
        holds = database.execute("SELECT reason, lifted_at FROM compliance_hold").fetchall()
    assert holds == [("A court order.", None)]


def test_what_an_agent_left_waiting_is_no_longer_low_risk(tmp_path):
    folder, _ = folders.unpack(folders.KEPT / "0.1.0.zip", tmp_path)
    with closing(sqlite3.connect(folder / folders.DATABASE)) as database:
        with database:
            database.execute("UPDATE proposals_proposal SET risk = 'low'")
        migrate = [sys.executable, CHECKOUT / "manage.py", "migrate"]
        subprocess.run(migrate, env=folders.environment(folder), check=True)
        risks = database.execute(
            "SELECT DISTINCT status, risk FROM proposals_proposal WHERE agent_id IS NOT NULL"
            " AND subject_id IS NULL AND status IN ('applied', 'pending') ORDER BY status"
        ).fetchall()
    assert risks == [("applied", "low"), ("pending", "medium")]
