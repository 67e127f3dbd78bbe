import pytest
from django.core.management import CommandError

from tests.gate.commands import imported, run_import
from tests.support.tables import nothing_stored
from tests.support.world import RULES, SKILL


@pytest.fixture
def project(world, tmp_path):
    assert world.agent
    assert world.admin
    for path, text in {"AGENTS.md": RULES, "parcel/SKILL.md": SKILL, "parcel/a.md": "A"}.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    return tmp_path


def test_a_folder_becomes_proposals_once(world, project):
    answer = run_import(world, project)
    assert (answer["records"], answer["skipped"]) == (0, [])
    proposals = [world.admin.settled({"id": each}) for each in answer["proposals"]]
    assert {(each["document"], each["kind"], each["status"]) for each in proposals} == {
        ("agents", "rulebook", "pending"),
        ("track-parcel", "skill", "pending"),
    }
    with nothing_stored():
        again = run_import(world, project)
    assert [("repeats" in each["why"]) for each in again["skipped"]] == [True, True]


def test_a_dry_run_stores_nothing(world, project):
    with nothing_stored():
        answer = run_import(world, project, "--dry-run")
    assert (answer["proposals"], len(answer["documents"])) == ([], 2)


def test_importing_again_proposes_the_difference(world, project):
    imported(world, project / "parcel")
    assert "same" in run_import(world, project / "parcel")["skipped"][0]["why"]
    (project / "parcel/a.md").unlink()
    assert imported(world, project / "parcel")["applied_version"] == 2
    assert world.agent.read("/documents/track-parcel")["files"] == {"SKILL.md": SKILL}


def test_name_and_core(world, project):
    imported(world, project / "AGENTS.md", "--name", "persona", "--core")
    assert world.agent.read("/documents/persona")["kind"] == "core"


def test_one_bad_file_does_not_stop_the_rest(world, project):
    (project / "CLAUDE.md").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    answer = run_import(world, project)
    assert len(answer["proposals"]) == 2
    assert [each["where"] for each in answer["skipped"]] == [str(project / "CLAUDE.md")]


def test_failures_name_their_cause(world, project):
    (project / "empty").mkdir()
    for arguments, by, cause in (
        ([project], world.viewer, "Only a reviewer"),
        ([project / "absent"], None, "does not exist"),
        ([project / "empty"], None, "Nothing was imported"),
        ([project, "--name", "one"], None, "needs one document"),
    ):
        with nothing_stored(), pytest.raises(CommandError, match=cause):
            run_import(world, *arguments, by=by)


@pytest.mark.parametrize("path", ["AGENTS.md", "parcel/a.md"])
def test_an_assumed_encoding_is_told_to_the_importer_and_the_reviewer(world, project, path):
    (project / path).write_bytes("- Müşteriye nazik ol.\n".encode("cp1254"))
    answer = run_import(world, project)
    (warning,) = answer["warnings"]
    assert f"{path} is not UTF-8, and was assumed to be Windows-1252" in warning
    pages = [world.admin.browser.get(world.url("proposal", e)).text for e in answer["proposals"]]
    assert sorted("assumed to be Windows-1252" in page for page in pages) == [False, True]


def test_so_is_a_tables(world, project):
    (project / "facts.csv").write_bytes("text,subject\nLikes crème,ann\n".encode("cp1252"))
    assert "Windows-1252" in run_import(world, project / "facts.csv")["warnings"][0]
    assert run_import(world, project / "AGENTS.md")["warnings"] == []
