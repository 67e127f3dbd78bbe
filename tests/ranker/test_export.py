import json

import pytest
from django.utils import timezone

from governance.learning.ranker import training_data
from governance.learning.ranker.models import TrainingExport
from memory.errors import Conflict
from tests.compliance import support as compliance
from tests.compliance.support import bobs, hers
from tests.records.support import OVERRIDE
from tests.support.world import World, ok, refusal

pytestmark = pytest.mark.usefixtures("contained")

ASKED = {"agent": "support", "recipient": "Tuning Ltd", "purpose": "A writing policy."}


@pytest.fixture
def records(world):
    return hers(world.agent, "Likes tea."), bobs(world.agent, "Likes coffee.")


@pytest.fixture
def path(world, records):
    """Of an approved export that the reviewer asked for."""
    path = f"/training-exports/{ok(world.reviewer.post('/training-exports', ASKED))['id']}"
    ok(world.officer.post(f"{path}/approve"))
    return path


def lines(world, path):
    return [*map(json.loads, b"".join(world.reviewer.get(f"{path}/download")).splitlines())]


def test_it_takes_a_second_person_who_oversees(world, elsewhere, records):
    for caller in (world.agent, world.viewer):
        refusal(caller.post("/training-exports", ASKED), 403)
    refusal(world.admin.post("/training-exports", ASKED | {"recipient": " "}), 400)
    path = f"/training-exports/{ok(world.admin.post('/training-exports', ASKED))['id']}"
    refusal(world.admin.get(f"{path}/download"), 409)
    for caller in (world.admin, world.reviewer, world.agent):
        refusal(caller.post(f"{path}/approve"), 403)
    refusal(elsewhere.admin.post(f"{path}/approve"), 404)
    ok(world.officer.post(f"{path}/approve"))
    refusal(world.officer.get(f"{path}/download"), 403)
    assert world.admin.get(f"{path}/download").status_code == 200
    TrainingExport.objects.update(expires_at=timezone.now())
    assert "expired" in refusal(world.admin.get(f"{path}/download"), 409)


def test_a_solo_admin_does_it_all_in_the_browser(db):
    world = World("alone", solo=True)
    hers(world.agent, "Likes tea.")
    browser = world.admin.browser
    browser.post(world.url("agent-export", "support"), ASKED | {"recipient": "<b>Us</b>"})
    export = TrainingExport.objects.get()
    page = browser.post(world.url("training-decide", export.id), {"approve": "yes"}, follow=True)
    assert "&lt;b&gt;Us" in page.text
    assert b"Likes tea." in b"".join(browser.get(world.url("training-download", export.id)))


def test_it_holds_live_records_with_their_use_and_reward(world, records, request):
    hers(world.agent, OVERRIDE)
    hers(world.other_agent, "Another agent's.")
    outcome = {"score": 0.75, "source": "test", "used": [records[0]["id"]]}
    ok(world.agent.post(f"/runs/{compliance.start(world.agent)['id']}/outcomes", outcome))
    path = request.getfixturevalue("path")
    hers(world.agent, "Written after it was asked for.")
    tea, coffee = lines(world, path)
    assert [(use["used"], use["reward"]) for use in tea["uses"]] == [(True, 0.75)]
    assert (coffee["text"], coffee["uses"]) == ("Likes coffee.", [])
    assert "ann" not in tea["subject"]
    assert tea["subject"] != lines(world, path)[0]["subject"]


def test_only_a_records_latest_uses_are_listed(world, path, monkeypatch):
    monkeypatch.setattr(training_data, "MOST_USES", 2)
    for score in (0, 0.5, 1):
        run = compliance.start(world.agent)["id"]
        ok(world.agent.post(f"/runs/{run}/outcomes", {"score": score, "source": "test"}))
    tea, _ = lines(world, path)
    assert (tea["times_served"], [use["reward"] for use in tea["uses"]]) == (3, [0.5, 1])


@pytest.mark.parametrize("kind", ["restriction", "erasure"])
def test_rights_hold_even_half_way_through_a_download(world, path, monkeypatch, kind):
    monkeypatch.setattr(training_data, "RECORDS_AT_ONCE", 1)
    pages = iter(world.reviewer.get(f"{path}/download"))
    assert b"tea" in next(pages)
    compliance.answer(world.officer, kind, "cust-bob")
    assert list(pages) == []


def test_taking_the_approval_back_breaks_a_download_off(world, path):
    pages = iter(world.reviewer.get(f"{path}/download"))
    ok(world.officer.post(f"{path}/reject"))
    with pytest.raises(Conflict):
        next(pages)


def test_a_subject_is_told_of_the_recipient_once_it_has_their_data(world, records, path):
    def report(kind, name):
        request = compliance.answer(world.officer, kind)
        return request, compliance.download(world.officer, request)[name].decode()

    assert "Tuning Ltd" not in report("access", "report.html")[1]
    lines(world, path)
    request, text = report("access", "report.html")
    assert "Tuning Ltd was given" in text
    item = compliance.exported(world.officer, request)[records[0]["id"]]
    assert item["received_by"] == ["Tuning Ltd", "support"]
    assert "Tuning Ltd, as training data" in report("erasure", "receipt.html")[1]
