import pytest

from audit.models import Event
from governance.compliance.reports import views
from tests.activity.support import page, read
from tests.reports.support import Report, fetch, period
from tests.support.world import refusal


def test_a_download_is_an_event_by_either_route(world):
    assert fetch(world.officer)["Content-Type"] == "application/zip"
    response = world.admin.browser.post(world.url("activity-report-download"), period())
    assert response.content.startswith(b"PK")
    assert read(world, kind="report") == [
        f"{name}-acme downloaded an oversight report on acme" for name in ("admin", "officer")
    ]
    assert Event.objects.filter(name="report.downloaded").last().data == period()


def test_it_is_for_this_workspaces_auditors(world, elsewhere):
    elsewhere.document("payroll")
    assert "payroll" not in Report(world).everything
    for caller in (world.viewer, world.reviewer, world.agent):
        assert "admin or a compliance officer" in refusal(fetch(caller), 403)
    assert "Oversight report" not in page(world).text
    assert "Oversight report" in page(world, world.officer).text


@pytest.mark.parametrize(
    ("days", "why"),
    [
        ({"since": "yesterday"}, "since: That is not a date."),
        ({"until": "2026-02-30"}, "until: That is not a date."),
        ({"since": ""}, "since: Give a date"),
        (
            {"since": "2026-02-02", "until": "2026-02-01"},
            "until: The period ends before it begins.",
        ),
    ],
)
def test_bad_dates_are_refused_with_the_reason(world, days, why):
    assert refusal(fetch(world.admin, **days), 400).startswith(why)
    shown = world.admin.browser.get(world.url("activity-report"), period(**days))
    assert shown.status_code == 400
    assert why.partition(": ")[2] in shown.text
    assert not Event.objects.filter(name="report.downloaded").exists()


def test_the_page_says_when_only_the_download_is_whole(world, rules, monkeypatch):
    world.document("more")
    monkeypatch.setattr(views, "CHANGES_ON_SCREEN", 1)
    text = world.admin.browser.get(world.url("activity-report")).text
    assert "These are the first 1 of 2." in text
    assert len(Report(world)["changes"]) == 2
