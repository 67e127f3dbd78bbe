"""Short runs, with each kind of fault once. benchmarks/faults.py makes the long ones."""

import sqlite3
import sys
from contextlib import closing
from copy import deepcopy

import pytest

from tests.faults import aftermath
from tests.faults.checks import violations
from tests.faults.plants import PLANTS
from tests.faults.servers import PROGRAMS
from tests.faults.storm import Storm
from tests.support.installation import ON_SERVICES
from tests.support.live import missing

if sys.platform != "linux":
    pytest.skip("needs Linux's signals and mounts", allow_module_level=True)

from tests.faults.sites import Embedded, Production


def test_production_keeps_its_promises_through_faults(tmp_path, services):
    if not PROGRAMS:
        missing("TEST_SERVICE_PROGRAMS (see .ci/services)")
    with Production(tmp_path) as site:
        storm = Storm(site, seed=1)
        left = storm.run(faults=len(site.faults))

    assert storm.struck.keys() == site.faults.keys()
    assert violations(storm.journal, left) == {}


@pytest.mark.skipif(ON_SERVICES, reason="the suite without services runs it")
def test_embedded_mode_keeps_its_promises_and_the_checks_can_fail(tmp_path, migrated):
    with Embedded(tmp_path, migrated) as site:
        storm = Storm(site, seed=1)
        left = storm.run(faults=len(site.faults))
        assert storm.struck.keys() == site.faults.keys()
        assert violations(storm.journal, left) == {}

        for kind, spoil in PLANTS:
            spoilt = deepcopy((storm.journal, left))
            spoil(*spoilt)
            assert kind in violations(*spoilt), spoil.__name__

        # These go into the database itself, to show that the survey would see them too.
        site.stop()
        with closing(sqlite3.connect(site.data / "mnemogate.sqlite3")) as database, database:
            database.execute("UPDATE documents_entryrevision SET body = '- Be rude.\n'")
            database.execute(
                "UPDATE proposals_proposal SET status = 'checking' WHERE status = 'rejected'"
            )
            database.execute("UPDATE proposals_batch SET status = 'checking'")
            database.execute("UPDATE compliance_subjectrequest SET status = 'running'")
            database.execute("DELETE FROM workspaces_identifier")
        objected = aftermath.objections(site, storm.teams[0].slug)
        left = aftermath.survey(site, aftermath.unfinished(site), objected)

    found = violations(storm.journal, left)
    assert {"log does not verify", "lost", "stuck"} <= found.keys()
    assert {each.split()[0] for each in found["stuck"]} >= {"proposal", "batch", "request"}
