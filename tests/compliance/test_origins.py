"""Origins and runs' metadata can name people."""

from tests.compliance.support import answer, bobs, download, exported, hers, redact, start
from tests.support.tables import holding
from tests.support.world import ok


def test_an_export_has_her_origins_and_her_runs_metadata(world):
    record = hers(world.agent, "Likes tea.", origin="https://shop.example/reviews/7")
    run = start(world.agent, metadata={"ticket": "T-17"})
    request = answer(world.officer, "access")
    items = exported(world.officer, request)
    assert items[record["id"]]["origin"] == "https://shop.example/reviews/7"
    assert items[run["id"]]["metadata"] == {"ticket": "T-17"}
    assert b"Where it came from" in download(world.officer, request)["report.html"]


def test_erasure_cuts_her_out_of_other_peoples_origins_and_run_metadata(world):
    origin = "https://crm.example/Ann%20Lee/notes?from=ann@example.org"
    record = bobs(world.agent, "Wants a tent.", origin=origin)
    run = start(world.agent, "cust-bob", metadata={"trace": "4bf9", "cc": ["Ann Lee"]})
    answer(world.officer, "erasure")
    left = world.viewer.read(f"/records/{record['id']}")
    assert left["origin"] == "https://crm.example/[redacted]/notes?from=[redacted]"
    kept = world.viewer.read(f"/runs/{run['id']}")["metadata"]
    assert kept == {"trace": "4bf9", "cc": ["[redacted]"]}
    assert not holding("ann@example.org")


def test_redaction_reaches_an_origin_and_a_runs_metadata(world):
    record = bobs(world.agent, text := "Ask zebra7.", origin="https://crm.example/zebra7/notes")
    run = start(world.agent, "cust-bob", metadata={"cc": "zebra7"})
    ok(redact(world.officer, record["id"], text, "zebra7", with_copies=True))
    left = world.viewer.read(f"/records/{record['id']}")
    assert left["origin"] == "https://crm.example/[redacted]/notes"
    assert world.viewer.read(f"/runs/{run['id']}")["metadata"] == {"cc": "[redacted]"}
    assert not holding("zebra7")
