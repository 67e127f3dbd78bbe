import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from governance.importers import plan
from governance.importers.models import WaitingRecord
from memory.jobs.models import Job
from memory.jobs.runner import drain
from memory.workspaces.actions import members
from tests.compliance import support as compliance
from tests.importers.support import agent_file, as_bytes, memory, stored
from tests.records.support import found
from tests.support.tables import holding, nothing_stored
from tests.support.world import World
from tests.text.samples import TOKEN

ROWS = [memory(0, "cust-ann", memory=f"Grows quinces. {TOKEN}")]
ROWS += [memory(number, "bob") for number in range(1, plan.BATCH + 2)]


def upload(world, rows, by=None, **form):
    form |= {"agent": world.agent.holder.id, "files": SimpleUploadedFile("m.json", as_bytes(rows))}
    return (by or world.reviewer).browser.post(world.url("import"), form)


def test_a_preview_keeps_nothing_and_shows_a_file_s_words_as_text(world):
    assert world.reviewer.browser
    assert world.agent
    with nothing_stored():
        page = upload(world, [memory(1), memory(2, kind="<b>x")], preview="yes").text
    assert "1 record and 0 proposals would be made, 1 skipped" in page
    assert "<b>x" not in page
    assert upload(world, [memory(1)], by=world.viewer).status_code == 403


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ([memory(1, created_at="01/02/2025")], "order of dates (under More choices)"),
        ([memory(1, agent_id="a"), memory(2, agent_id="b")], "agent_id (under More choices)"),
        ({"agents": [{"name": "a"}, {"name": "b"}], "blocks": []}, "it (under More choices)"),
        (agent_file([{"label": "human", "value": "Likes tea."}]), "Name one (under Customer id)"),
    ],
)
def test_advice_names_the_page_s_fields_and_no_flag(world, content, advice):
    page = upload(world, content, preview="yes").text
    assert advice in page
    assert "(--" not in page


def test_a_large_upload_is_written_by_a_job_in_order_and_once(world):
    address = world.url("import-progress", upload(world, ROWS).context["upload"].id)
    assert "0 of 502" in world.reviewer.browser.get(world.url("import")).text
    assert holding(TOKEN) == set()
    assert upload(world, ROWS).context["imported"].records == 0
    drain()
    page = world.reviewer.browser.get(address).text
    assert ("502 of 502" in page, "hx-get" in page) == (True, False)
    assert stored("text")[1:] == [row["memory"] for row in ROWS[1:]]
    assert not WaitingRecord.objects.exists()
    stranger = World("other")
    elsewhere = stranger.url("import-progress", address.rpartition("/")[2])
    assert stranger.admin.browser.get(elsewhere).status_code == 404


@pytest.mark.usefixtures("contained")
def test_erasure_reaches_rows_that_still_wait(world):
    upload(world, ROWS)
    held_back = list(Job.objects.filter(name="importers.write"))
    Job.objects.all().delete()
    assert "quinces" in str(
        compliance.exported(world.officer, compliance.answer(world.officer, "access"))
    )
    compliance.answer(world.officer, "erasure")
    assert holding("quinces") == set()
    Job.objects.bulk_create(held_back)
    drain()
    assert len(stored("id")) == len(ROWS) - 1


def test_the_job_stops_for_someone_who_may_no_longer_import(world):
    upload(world, ROWS)
    members.set_roles(world.operator, world.reviewer.holder.user_id, ["viewer"])
    drain()
    assert (stored("id"), WaitingRecord.objects.count()) == ([], 0)


def test_the_example_in_the_docs(world, bring):
    page = (Path(__file__).parents[2] / "docs/how-to/import.md").read_text()
    table, output = re.findall(r"(?s)```(?:csv|text)\n(.*?)```", page)
    answer = bring("notes.csv", table)
    [skipped] = answer["skipped"]
    assert f"{Path(skipped['where']).name}: skipped. {skipped['why']}" in output
    assert f"{answer['records']} records written" in output
    assert found(world.agent, "city", subject="cust-17", kinds=["fact"])[0] == "Oslo"


def test_a_preview_then_one_click(server, page):
    team = server.team()
    agent = team.agent()
    team.person("reviewer").sign_in(page)
    page.goto(f"{team.url}import")
    file = {"name": "m.json", "mimeType": "application/json", "buffer": as_bytes(ROWS)}
    page.get_by_label("Files").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("502 records and 0 proposals would be made")).to_be_visible()
    assert found(agent, "quinces", subject="cust-ann") == []
    page.get_by_role("button", name="Import these").click()
    expect(page.get_by_text("502 of 502 records written")).to_be_visible(timeout=30_000)
    assert len(found(agent, "quinces", subject="cust-ann")) == 1


def test_a_job_writes_a_store_s_items_as_items(world):
    items = [{"namespace": ["of", "bob"], "key": str(n), "value": {"n": n}} for n in range(501)]
    assert upload(world, items, subject_at="2").context["upload"]
    drain()
    found = world.agent.post("/items/search", {"subject": "bob", "filter": {"n": 500}}).json()
    assert [each["key"] for each in found["results"]] == ["500"]
