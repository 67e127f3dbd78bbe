"""Real files, through the whole gate."""

import pytest

from tests.gate.commands import files_in, imported, run
from tests.support.corpus import each

pytestmark = pytest.mark.one_database


@pytest.mark.parametrize("path", each("rulebooks"))
def test_a_rulebook_is_approved_and_exports_byte_for_byte(world, tmp_path, path):
    run(world, "export", imported(world, path)["document_id"], "--to", tmp_path)
    assert files_in(tmp_path) == {path.name: path.read_bytes()}


@pytest.mark.parametrize("folder", each("skills"))
def test_a_skill_is_approved_and_exports_byte_for_byte(world, tmp_path, folder):
    run(world, "export", imported(world, folder)["document_id"], "--to", tmp_path)
    assert files_in(tmp_path) == files_in(folder)
