from memory.jobs.runner import drain
from tests.importers.support import memory, read, stored
from tests.importers.test_page import upload


def test_a_row_keeps_its_origin_or_gets_the_files_name_without_its_path(bring):
    rows = [
        {"text": "One", "origin": "mail:17"},
        {"text": "Two", "metadata": {"origin": "tool:crm"}},
        {"text": "Three", "source": "https://a.example/?token=abc"},
        {"text": "Four", "origin": {"country": "NO"}},
    ]
    bring("home/ada/notes.json", rows, "--subject", "ann")
    assert stored("origin") == [
        "mail:17",
        "tool:crm",
        "https://a.example/?token=[masked credential: url-token]",
        "import:notes.json",
    ]
    assert stored("metadata")[3] == {"origin": {"country": "NO"}}
    (row,) = read("backup/ada/m.json", [memory(1)]).rows
    assert row.origin == "import:m.json"


def test_an_origin_waits_with_its_row_for_the_job(world, monkeypatch):
    monkeypatch.setattr("governance.importers.actions.run_import.BATCH", 1)
    upload(world, [memory(1, origin="mail:17"), memory(2, origin="mail:18")])
    assert stored("origin") == []
    drain()
    assert stored("origin") == ["mail:17", "mail:18"]
