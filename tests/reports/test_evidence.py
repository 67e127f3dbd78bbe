from audit import bundles, signing_key, storage
from audit.models import Event, Log
from governance.compliance.integrity import actions, verification
from tests.activity.support import archive_all
from tests.reports.support import Report
from tests.support.audit_guards import unguarded


def test_a_later_bundle_verifies_against_the_reports_checkpoint(world, rules):
    report = Report(world)
    assert "The checkpoint covers every event" in report.html
    key, note = signing_key.verifier_key(world.workspace.id), report.files["checkpoint.txt"]
    verified = bundles.verify(iter(actions.export(world.admin.actor)), key, since=note)
    assert verified.events == Event.objects.count()


def test_it_says_what_verification_has_and_has_not_seen(world, rules):
    assert "never been verified" in Report(world).warnings
    archive_all(world)
    verification.verify(world.workspace.id)
    assert Report(world).warnings == ""
    assert "Not verified yet: 1 of" in Report(world).warnings
    with unguarded():
        Event.objects.update(actor="system")
    verification.verify(world.workspace.id)
    failed = Report(world)
    assert "The last verification failed" in failed.warnings
    assert "verification passed" not in failed.html


def test_it_says_what_is_not_sealed(world, rules):
    browser, address = world.admin.browser, world.url("activity-report")
    assert "No valid checkpoint covers this period" in browser.get(address).text
    Report(world)
    text = browser.get(address).text
    assert "Not signed yet: 1 of" in text
    assert "covers every event" not in text
    Log.objects.update(checkpoint=Log.objects.get().checkpoint.replace("/1\n", "/2\n"))
    assert "No valid checkpoint" in Report(world).warnings


def test_with_an_unreadable_archive_it_does_not_pass_for_complete(world, rules):
    archive_all(world)
    for path in storage.folder().rglob("*.gz"):
        path.unlink()
    report = Report(world)
    assert "This report may be incomplete" in report.warnings
    assert "None in this period" not in report.html
    assert "-incomplete.zip" in report.response["Content-Disposition"]
