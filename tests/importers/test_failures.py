"""An import that took nothing from a file fails, and one that finds it all here does not."""

import pytest
from django.core.management import CommandError

from tests.gate.commands import run_import
from tests.importers.support import as_bytes, memory, pending, stored
from tests.importers.test_page import upload
from tests.support.tables import nothing_stored

DEAD = [memory(1, is_deleted=True), memory(2, is_deleted=True)]


def test_a_file_that_gives_nothing_fails_with_the_reason(bring):
    for content, flags, cause in (
        (DEAD, [], "all 2 that were skipped: The file marks it as deleted"),
        (DEAD, ["--dry-run"], "Nothing would be imported from .*a.json"),
        ([memory(1, agent_id="b")], ["--from-agent", "a"], "another agent's"),
        ({"results": []}, [], "holds nothing"),
        ({"skills": {"a": {"rule": "?"}}, "sections": {}}, [], "no content"),
        (pending("memory", action="add", content="Hi"), [], "not live yet"),
    ):
        with nothing_stored(), pytest.raises(CommandError, match=cause):
            bring("a.json", content, *flags)


def test_of_several_files_the_one_that_gave_nothing_is_named(world, bring, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in (("a.json", [memory(3)]), ("a.json.json", DEAD), ("c.json", [memory(3)])):
        (tmp_path / name).write_bytes(as_bytes(content))
    with pytest.raises(
        CommandError, match=r"^Nothing was imported from a.json.json\. .*\nThe rest"
    ):
        run_import(world, "a.json", "a.json.json", "c.json")
    assert stored("text") == ["Likes tea number 3"]
    assert run_import(world, "a.json", "c.json")["failed"] == []
    assert run_import(world, ".")["failed"] == []
    (tmp_path / "cut.af").write_text('{"agents": [')
    with pytest.raises(CommandError, match=r"from cut\.af"):
        run_import(world, ".")


def test_the_page_says_so_too(world):
    assert 'role="alert"><strong>Nothing was imported from m.json.' in upload(world, DEAD).text
    for _ in range(2):
        assert 'role="alert"' not in upload(world, [memory(1)]).text
