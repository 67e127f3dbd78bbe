"""Real files, through the whole gate."""

from collections import Counter

import pytest

from tests.gate.commands import files_in, imported, run
from tests.support.corpus import each
from tests.support.world import World

pytestmark = pytest.mark.one_database


@pytest.mark.parametrize("path", each("rulebooks"))
def test_a_rulebook_is_approved_and_exports_byte_for_byte(world, tmp_path, path):
    run(world, "export", imported(world, path)["document_id"], "--to", tmp_path)
    assert files_in(tmp_path) == {path.name: path.read_bytes()}


@pytest.mark.parametrize("folder", each("skills"))
def test_a_skill_is_approved_and_exports_byte_for_byte(world, tmp_path, folder):
    run(world, "export", imported(world, folder)["document_id"], "--to", tmp_path)
    assert files_in(tmp_path) == files_in(folder)


@pytest.mark.parametrize("folder", each("histories"))
def test_a_history_replays_and_untouched_entries_keep_their_ids(db, folder):
    def bodies(document):
        return {entry["id"]: entry["text"].strip() for entry in document["entries"]}

    world = World(solo=True)
    first, *later = (path.read_bytes().decode() for path in sorted(folder.iterdir()))
    live = world.document(text=first)
    for text in later:
        if text == live["text"]:
            continue
        assert world.approve(world.agent.propose("rules", text=text))["status"] == "applied"
        old, live = bodies(live), world.agent.read("/documents/rules")
        new = bodies(live)
        assert live["text"] == text
        kept = Counter(body for entry, body in new.items() if old.get(entry) == body)
        assert kept == Counter(old.values()) & Counter(new.values())
