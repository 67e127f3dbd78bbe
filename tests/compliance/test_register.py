from datetime import date, timedelta

import pytest
from django.utils import timezone

from governance.compliance.rights.deadlines import due_date
from tests.compliance.support import act, current, register
from tests.support.world import ok, refusal


@pytest.mark.parametrize(
    ("received", "months", "due"),
    [
        ("2026-03-10", 1, "2026-04-10"),
        ("2026-08-31", 1, "2026-09-30"),
        ("2028-01-31", 1, "2028-02-29"),
        ("2026-01-31", 1, "2026-03-02"),
        ("2026-12-15", 1, "2027-01-15"),
        ("2026-11-25", 1, "2026-12-29"),
        ("2026-01-31", 3, "2026-04-30"),
    ],
    ids=["plain", "month's end", "leap", "weekend", "new year", "holidays", "extended"],
)
def test_the_due_date(received, months, due):
    holidays = {date(2026, 12, 25), date(2026, 12, 28)}
    assert due_date(date.fromisoformat(received), holidays, months).isoformat() == due


def test_holidays_come_from_the_policy_and_a_late_request_is_flagged(world):
    world.set_policy(holidays=["2020-04-10"])
    request = register(world.officer, "access", received_on="2020-03-10")
    assert (request["status"], request["due_on"]) == ("open", "2020-04-13")
    assert request["overdue"]
    assert "Overdue since 13 Apr 2020" in world.officer.browser.get(world.url("requests")).text
    assert "first month" in refusal(act(world.officer, request, "extend", reason="Much."), 409)


def test_one_extension_with_a_reason(world):
    request = register(world.officer, "access")
    refusal(act(world.officer, request, "extend", reason=" "), 400)
    due = ok(act(world.officer, request, "extend", reason="There is a lot."))["due_on"]
    assert date.fromisoformat(due) - timezone.localdate() > timedelta(days=88)
    assert "only once" in refusal(act(world.officer, request, "extend", reason="More."), 409)


def test_the_identity_check_is_noted_and_a_refusal_is_final(world):
    request = register(world.officer, "erasure")
    assert ok(act(world.officer, request, "identity", note="By post."))["identity_checked"]
    refusal(act(world.officer, request, "refuse", reason=" "), 400)
    ok(act(world.officer, request, "refuse", reason="Needed for a legal claim."))
    assert current(world.officer, request)["detail"] == "Needed for a legal claim."
    refusal(act(world.officer, request, "execute"), 409)
    refusal(world.officer.get(f"/subject-requests/{request['id']}/download"), 409)


def test_bad_input(world):
    for fault in ({"type": "other"}, {"received_on": "0001-01-01"}, {"received_on": "soon"}):
        body = {"type": "access", "subject": "cust-ann"} | fault
        refusal(world.officer.post("/subject-requests", body), 400)
    assert world.officer.read("/subject-requests")["results"] == []


def test_a_date_in_the_future_is_refused(world):
    next_year = timezone.localdate() + timedelta(days=365)
    body = {"type": "access", "subject": "cust-ann", "received_on": next_year.isoformat()}
    assert "future" in refusal(world.officer.post("/subject-requests", body), 400)


def test_extending_reminds_the_officer_to_tell_the_person(world):
    request = register(world.officer, "access")
    [reminder] = ok(act(world.officer, request, "extend", reason="Much data."))["warnings"]
    assert "Art. 12(3)" in reminder
    assert reminder in world.officer.browser.get(world.url("request", request["id"])).text
