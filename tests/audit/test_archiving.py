import gzip
import sys

import pytest

from audit import archive, bundles, read_log, signing_key
from audit.errors import Invalid
from audit.models import Event, Segment
from memory.documents.models import Document
from memory.jobs.registry import ROUTINES
from memory.jobs.runner import drain
from tests.audit.s3 import BUCKET, s3_server
from tests.audit.support import add_events, audit, events, faults
from tests.support.audit_guards import unguarded

pytestmark = pytest.mark.services


@pytest.fixture(autouse=True)
def folder(settings, tmp_path, monkeypatch):
    settings.AUDIT_ARCHIVE, settings.AUDIT_ARCHIVE_DAYS = str(tmp_path / "archive"), 0
    monkeypatch.setattr(archive, "SEGMENT_EVENTS", 7)
    return tmp_path / "archive"


def assert_provable(world):
    workspace_id = world.workspace.id
    assert not faults(world)
    note, key = read_log.latest_note(workspace_id), signing_key.verifier_key(workspace_id)
    for leaf in range(bundles.verify(read_log.bundle(workspace_id, note), key).events):
        bundles.verify(read_log.proof_bundle(workspace_id, note, leaf), key)


def test_the_schedule_moves_only_what_is_past_the_age(world, settings):
    settings.AUDIT_ARCHIVE_DAYS = 30
    add_events("wsp_old", 10, days_ago=31)
    add_events("wsp_old", 2, days_ago=29)
    ROUTINES["integrity.schedule"].run()
    drain()
    assert (archive.archived("wsp_old"), archive.archived(world.workspace.id)) == (10, 0)
    assert Event.objects.filter(workspace="wsp_old").count() == 2


def test_archived_events_stay_provable_and_still_vouch_for_documents(world, rules):
    count = events(world).count()
    assert audit("archive", "acme") == {"moved": count}
    assert not events(world).exists()
    world.document("later")
    assert_provable(world)
    Document.objects.filter(id=rules["id"]).update(baseline=5)
    assert "baseline" in faults(world)


def test_a_changed_or_lost_file_is_found(world, folder):
    archive.archive(world.workspace.id)
    (path,) = folder.rglob("*.gz")
    path.write_bytes(gzip.compress(gzip.decompress(path.read_bytes()).replace(b"oper", b"x")))
    assert "Event 0 has been altered" in faults(world)
    path.unlink()
    assert "cannot be read" in faults(world)
    Segment.objects.all().delete()
    assert "Event 0 has been removed" in faults(world)


def test_nothing_moves_if_it_is_altered_or_the_archive_fails(world, folder):
    folder.write_text("A file is in the way.")
    with pytest.raises(Invalid, match="cannot be written"):
        archive.archive(world.workspace.id)
    folder.unlink()
    with unguarded():
        events(world).update(actor="x")
    with pytest.raises(Invalid, match="not as they were sealed"):
        archive.archive(world.workspace.id)
    assert events(world).exists()


def test_s3_is_refused_without_an_endpoint_and_credentials(world, settings, monkeypatch):
    # Should the refusal ever go missing, there is still no client to reach anything with.
    monkeypatch.setitem(sys.modules, "storages.backends.s3", None)
    settings.AUDIT_ARCHIVE = "s3://audit"
    with pytest.raises(Invalid, match="MNEMOGATE_ARCHIVE_ENDPOINT"):
        archive.archive(world.workspace.id)


def test_on_a_real_s3_server(world, rules, settings, tmp_path, monkeypatch):
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, str(tmp_path / "absent"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with s3_server(tmp_path) as (given, client):
        settings.AUDIT_ARCHIVE = f"s3://{BUCKET}/events"
        settings.AUDIT_ARCHIVE_S3 = given | {"secret_key": "wrong"}
        with pytest.raises(Invalid, match="cannot be written"):
            archive.archive(world.workspace.id)

        settings.AUDIT_ARCHIVE_S3 = given
        assert archive.archive(world.workspace.id)
        assert not events(world).exists()
        assert_provable(world)

        first = client.list_objects_v2(Bucket=BUCKET, Prefix="events/")["Contents"][0]["Key"]
        client.delete_object(Bucket=BUCKET, Key=first)
        assert "cannot be read" in faults(world)
