import codecs
import json
import os

import pytest
from django.core.management import CommandError

from tests.gate.commands import files_in, imported, run
from tests.support.world import RULES, SKILL, add

TEXT = "# Règles\r\n\r\n- Réponds en français, s’il te plaît.\r\n- Sois très bref"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("cp1252"),
        codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    ],
    ids=["utf-8", "bom", "cp1252", "utf-16-le", "utf-16-be"],
)
def test_a_file_comes_back_byte_for_byte(world, tmp_path, data):
    (tmp_path / "CLAUDE.md").write_bytes(data)
    (tmp_path / "out").mkdir()
    imported(world, tmp_path / "CLAUDE.md")
    assert world.agent.read("/documents/claude")["text"] == TEXT
    run(world, "export", "claude", "--to", tmp_path / "out")
    assert files_in(tmp_path / "out") == {"CLAUDE.md": data}


def test_a_skill_keeps_its_binaries_and_executables(world, tmp_path):
    source, out = tmp_path / "in", tmp_path / "out"
    source.mkdir()
    (source / "SKILL.md").write_text(SKILL)
    (source / "logo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    (source / "run.sh").write_text("#!/bin/sh\n")
    (source / "run.sh").chmod(0o755)
    imported(world, source)
    run(world, "export", "track-parcel", "--to", out)
    assert files_in(out) == files_in(source)
    assert os.access(out / "run.sh", os.X_OK)


def test_an_earlier_version_and_one_of_two_namesakes(world, rules, tmp_path):
    world.approve(world.agent.propose("rules", changes=[add("- Be brief.")]))
    world.document(by=world.other_agent, text="- Upsell.\n")
    with pytest.raises(CommandError, match="Several agents"):
        run(world, "export", "rules", "--to", tmp_path)
    run(world, "export", "rules", "--agent", "support", "--at", 1, "--to", tmp_path)
    assert files_in(tmp_path) == {"rules.md": RULES.encode()}


def test_an_exported_setting_can_be_edited_and_imported(world, tmp_path):
    world.document("weights", "setting", text='{"recency": 0.5}')
    [file] = run(world, "export", "weights", "--to", tmp_path)["files"]
    (tmp_path / file).write_text('{"recency": 0.75}')
    imported(world, file, "--name", "weights")
    assert json.loads(world.agent.read("/documents/weights")["text"]) == {"recency": 0.75}
