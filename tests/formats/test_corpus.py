from collections import Counter

import pytest

from memory.formats.changes import from_files
from memory.formats.entries import Kind
from memory.formats.export_files import files_of
from memory.formats.import_files import read_paths
from memory.formats.merge import merge
from memory.formats.skills import front_matter
from tests.formats.support import RULEBOOK, rewrite, text_of
from tests.support.corpus import each


@pytest.mark.parametrize("path", each("rulebooks"))
def test_a_rulebook_exports_byte_for_byte(path):
    [found], skipped = read_paths([path])
    merged = rewrite((), found.text)
    export = files_of(RULEBOOK, merged.entries, path=found.path, encoding=found.encoding)
    assert not skipped
    assert not merged.broken_seams
    assert export.files[0].data == path.read_bytes()


@pytest.mark.parametrize("folder", each("skills"))
def test_a_skill_exports_byte_for_byte(folder):
    [found], skipped = read_paths([folder])
    entries = merge(Kind.SKILL, (), from_files((), found.files)).entries
    export = files_of(Kind.SKILL, entries, path=found.path, encoding=found.encoding)
    assert not skipped
    assert {"name", "description"} <= set(front_matter(found.text).fields)
    assert {folder / file.path: file.data for file in export.files} == {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.mark.parametrize("folder", each("histories"))
def test_a_history_replays_and_untouched_entries_keep_their_ids(folder):
    live = ()
    for path in sorted(folder.iterdir()):
        text = path.read_bytes().decode()
        merged = rewrite(live, text)
        assert text_of(merged) == text
        assert not merged.broken_seams, path.name
        untouched = Counter(old.body for old in live) & Counter(new.body for new in merged.entries)
        known = {(old.id, old.revision) for old in live}
        live = merged.entries
        assert Counter(new.body for new in live if (new.id, new.revision) in known) == untouched
